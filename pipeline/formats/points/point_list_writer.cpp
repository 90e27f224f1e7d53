// The surface pixels of 2D terrain as text, in image coordinates: y points down, for the normal too.
#include <fmt/format.h>

#include "pipeline/formats/formats.h"

namespace normbake {
namespace {

struct Syntax {
  std::string_view head;
  std::string_view separator;
  std::string_view point;
  std::string_view tail;
};

class PointFormatter final : public Compressor {
 public:
  explicit PointFormatter(const Syntax& syntax) : syntax_(syntax) {}

  void add_row(int /*level*/, int y, const PlaneRow& row, Chunks& out) override {
    const float* on_surface = row.values(kSurfacePlane);
    const float* right = row.values(kNormalPlane, 0);
    const float* up = row.values(kNormalPlane, 1);
    const int width = row.width();
    fmt::memory_buffer text;
    for (int x = 0; x < width; ++x) {
      if (on_surface[x] == 0) continue;
      text.append(syntax_.separator);
      const float down = 0 - up[x];  // plain negation would print "-0"
      fmt::format_to(std::back_inserter(text), fmt::runtime(syntax_.point), x, y, right[x], down);
    }
    out.bytes.append(std::as_bytes(std::span(text.data(), text.size())));
  }

 private:
  Syntax syntax_;
};

class PointListEncoder final : public Encoder {
 public:
  PointListEncoder(OutputFile& file, const Syntax& syntax) : file_(file), syntax_(syntax) {
    file.append(bytes_of(syntax.head));
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<PointFormatter>(syntax_);
  }

  void append(const Chunks& chunks) override {
    if (chunks.bytes.size() == 0) return;
    const size_t first_separator = empty_ ? syntax_.separator.size() : 0;
    file_.append(chunks.bytes.view().subspan(first_separator));
    empty_ = false;
  }

  void finish() override { file_.append(bytes_of(syntax_.tail)); }

 private:
  OutputFile& file_;
  Syntax syntax_;
  bool empty_ = true;
};

constexpr Syntax kCsv{"x,y,nx,ny\n", "", "{},{},{},{}\n", ""};
constexpr Syntax kJson{"[", ",", "\n  {{\"x\": {}, \"y\": {}, \"nx\": {}, \"ny\": {}}}", "\n]\n"};

template <const Syntax& kSyntax>
Writer point_list_writer(const std::string& name, const std::string& extension) {
  const auto make_encoder = [](OutputFile& file, const OutputLayout&) -> std::unique_ptr<Encoder> {
    return std::make_unique<PointListEncoder>(file, kSyntax);
  };
  return {.name = name,
          .extensions = {extension},
          .make_encoder = make_encoder,
          .depths = {Depth::f32},
          .channel_sets = {kRgba},
          .kind = Writer::Kind::point_list,
          .compression = false};
}

}  // namespace

Writer csv_writer() { return point_list_writer<kCsv>("CSV", ".csv"); }

Writer json_writer() { return point_list_writer<kJson>("JSON", ".json"); }

bool is_point_list(std::string_view head) {
  const bool has_json_point = head.starts_with("[\n  {\"x\": ") && head.find(", \"nx\": ") != std::string_view::npos;
  return head.starts_with(kCsv.head) || has_json_point || head == "[\n]\n";
}

}  // namespace normbake
