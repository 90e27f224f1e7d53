// The surface pixels of 2D terrain as text, in image coordinates: y points down, for the normal too.
#include <fmt/format.h>

#include "pipeline/formats/encoder.h"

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

  void add_row(int /*level*/, int y, const NormalRow& row, Chunks& out) override {
    fmt::memory_buffer text;
    for (int x = 0; x < row.width; ++x) {
      if (row.surface[x] == 0) continue;
      text.append(syntax_.separator);
      fmt::format_to(std::back_inserter(text), fmt::runtime(syntax_.point), x, y, row.x[x], 0 - row.y[x]);  // no "-0"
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
    file_.append(chunks.bytes.view().subspan(std::exchange(empty_, false) ? syntax_.separator.size() : 0));
  }

  void finish() override { file_.append(bytes_of(syntax_.tail)); }

 private:
  OutputFile& file_;
  Syntax syntax_;
  bool empty_ = true;
};

constexpr Syntax kCsv{"x,y,nx,ny\n", "", "{},{},{},{}\n", ""};
constexpr Syntax kJson{"[", ",", "\n  {{\"x\": {}, \"y\": {}, \"nx\": {}, \"ny\": {}}}", "\n]\n"};

}  // namespace

std::unique_ptr<Encoder> make_csv_encoder(OutputFile& file, const OutputLayout& /*layout*/) {
  return std::make_unique<PointListEncoder>(file, kCsv);
}

std::unique_ptr<Encoder> make_json_encoder(OutputFile& file, const OutputLayout& /*layout*/) {
  return std::make_unique<PointListEncoder>(file, kJson);
}

bool is_point_list(std::string_view head) {
  const bool has_json_point = head.starts_with("[\n  {\"x\": ") && head.find(", \"nx\": ") != std::string_view::npos;
  return head.starts_with(kCsv.head) || has_json_point || head == "[\n]\n";
}

}  // namespace normbake
