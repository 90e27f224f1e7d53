#include "pipeline/formats/gis/stated_lengths.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "pipeline/formats/gis/labels.h"
#include "pipeline/platform/paths.h"

namespace normbake {
namespace {

Error cut_short(const Path& path) { return {path, "it is shorter than its header says; copy or export it again"}; }

/// Lengths are doubles here, since a damaged header's products overflow integers.
void require_length(const Path& path, double bytes) {
  if (static_cast<double>(size_of_file(path).value_or(0)) < bytes) throw cut_short(path);
}

/// Reads a header's fields one after another.
class Fields {
 public:
  Fields(const File& file, std::endian order) : file_(file), order_(order) {}

  Fields& at(uint64_t offset) {
    offset_ = offset;
    return *this;
  }
  Fields& skip(uint64_t bytes) { return at(offset_ + bytes); }

  /// Up to the first zero.
  std::string text(size_t bytes) {
    const std::string all = take(bytes);
    return all.substr(0, all.find('\0'));
  }

  uint64_t number(size_t bytes = 4) {
    std::string digits = take(bytes);
    if (order_ == std::endian::little) std::ranges::reverse(digits);
    uint64_t value = 0;
    for (const char digit : digits) value = value << 8 | static_cast<unsigned char>(digit);
    return value;
  }
  double amount(size_t bytes = 4) { return static_cast<double>(number(bytes)); }

 private:
  std::string take(size_t bytes) {
    if (offset_ < start_ || offset_ + bytes > start_ + buffer_.size()) {
      constexpr size_t kPage = 4096;
      start_ = offset_;
      buffer_.resize(std::max(bytes, kPage));
      buffer_.resize(file_.read_some(start_, std::as_writable_bytes(std::span(buffer_))));
      if (buffer_.size() < bytes) throw cut_short(file_.name());
    }
    offset_ += bytes;
    return buffer_.substr(offset_ - bytes - start_, bytes);
  }

  const File& file_;
  std::endian order_;
  uint64_t offset_ = 0;
  uint64_t start_ = 0;  ///< of `buffer_`
  std::string buffer_;
};

// Classic netCDF: lists of dimensions, attributes and variables. Each list starts with a tag and a count.

void skip_padded(Fields& header, uint64_t bytes) { header.skip((bytes + 3) / 4 * 4); }

uint64_t read_list_length(Fields& header) { return header.skip(4).number(); }

uint64_t read_type_bytes(Fields& header) {
  constexpr std::array<uint64_t, 7> kBytes{0, 1, 1, 2, 4, 4, 8};  // none, byte, char, short, int, float, double
  return kBytes.at(header.number() % kBytes.size());
}

void skip_attributes(Fields& header) {
  for (uint64_t left = read_list_length(header); left > 0; --left) {
    skip_padded(header, header.number());
    const uint64_t type_bytes = read_type_bytes(header);
    skip_padded(header, type_bytes * header.number());
  }
}

struct Variable {
  double start = 0;
  double bytes = 1;  ///< of one record, if it has records
  bool has_records = false;
};

Variable read_variable(Fields& header, const std::vector<double>& dimensions, size_t offset_bytes) {
  Variable variable;
  skip_padded(header, header.number());
  for (uint64_t left = header.number(); left > 0; --left) {
    const uint64_t index = header.number();
    const double length = index < dimensions.size() ? dimensions[index] : 0;
    variable.has_records |= length == 0;
    variable.bytes *= std::max(length, 1.0);
  }
  skip_attributes(header);
  variable.bytes *= static_cast<double>(read_type_bytes(header));
  variable.start = header.skip(4).amount(offset_bytes);
  return variable;
}

// ERDAS: a tree of nodes, each with a type and the place of its data.

struct Node {
  std::string type;
  uint64_t data = 0;
  uint64_t parent_data = 0;
};

std::vector<Node> read_nodes(Fields& file) {
  constexpr uint64_t kHeaderPointer = 16;
  const uint64_t root = file.at(file.at(kHeaderPointer).number()).skip(8).number();
  std::vector<Node> nodes;
  std::set<uint64_t> seen{0};
  for (std::vector<std::pair<uint64_t, uint64_t>> pending{{root, 0}}; !pending.empty();) {
    const auto [offset, parent_data] = pending.back();
    pending.pop_back();
    if (!seen.insert(offset).second) continue;
    const uint64_t next = file.at(offset).number();
    const uint64_t child = file.skip(8).number();  // after the previous node and the parent
    const uint64_t data = file.number();
    const uint64_t data_bytes = file.number();
    nodes.push_back({file.skip(64).text(32), data, parent_data});  // after the name
    if (data > 0 && data_bytes > 0) file.at(data + data_bytes - 1).number(1);
    pending.insert(pending.end(), {{next, parent_data}, {child, data}});
  }
  return nodes;
}

double end_of_blocks(Fields& file, const Node& list) {
  double end = 0;
  const uint64_t count = file.at(list.data).skip(14).number();  // after three counts and the compression
  file.skip(4);
  for (uint64_t block = 0; block < count; ++block) {
    const double start = file.skip(2).amount();
    const double bytes = file.amount();
    const bool is_stored = file.number(2) != 0;
    file.skip(2);
    if (is_stored) end = std::max(end, start + bytes);
  }
  return end;
}

double layer_bytes(Fields& file, uint64_t layer) {
  constexpr std::array kBits{1, 2, 4, 8, 8, 16, 16, 32, 32, 32, 64, 64, 128};
  const double width = file.at(layer).amount();
  const double height = file.amount();
  const int bits = kBits.at(file.skip(2).number(2) % kBits.size());
  const double block_width = std::max(1.0, file.amount());
  const double block_height = std::max(1.0, file.amount());
  return std::ceil(width / block_width) * std::ceil(height / block_height) *
         std::ceil(block_width * block_height * bits / 8);
}

struct Spill {
  Path path;
  double bytes = 0;
};

Spill read_spill(const Path& image, Fields& file, const Node& node) {
  constexpr uint64_t kLongestName = 4096;
  const uint64_t name_bytes = std::min(file.at(node.data).number(), kLongestName);
  const std::string name = file.skip(4).text(name_bytes);
  const double start = file.skip(8).amount(8);  // after the place of the blocks' flags
  const double layers = file.amount();
  // A pair that was renamed still holds the old name, which may be a Windows path.
  const Path renamed = Path(image).replace_extension(Path(name).extension());
  const bool has_drive = name.size() > 1 && name[1] == ':';
  const std::vector<Path> named = has_drive ? std::vector<Path>{} : files_called(image, name);
  if (named.empty() && !is_plain_file(renamed))
    throw Error(image, "its samples are in '" + name + "', which is missing; put that file beside it");
  return {named.empty() ? renamed : named[0], start + layers * layer_bytes(file, node.parent_data)};
}

std::vector<Spill> read_spills(const Path& path) {
  const File file = File::for_reading(path);
  Fields fields(file, std::endian::little);
  std::vector<Spill> spills;
  for (const Node& node : read_nodes(fields)) {
    if (node.type == "ImgExternalRaster") spills.push_back(read_spill(path, fields, node));
  }
  return spills;
}

}  // namespace

void require_whole_netcdf(const Path& path) {
  const File file = File::for_reading(path);
  Fields header(file, std::endian::big);
  if (header.text(3) != "CDF") return;
  const size_t offset_bytes = header.number(1) == 1 ? 4 : 8;
  constexpr uint64_t kUnknown = 0xffffffff;
  const uint64_t records = header.number();
  std::vector<double> dimensions;
  for (uint64_t left = read_list_length(header); left > 0; --left) {
    skip_padded(header, header.number());
    dimensions.push_back(header.amount());
  }
  skip_attributes(header);
  std::vector<Variable> variables;
  double record_bytes = 0;
  for (uint64_t left = read_list_length(header); left > 0; --left) {
    variables.push_back(read_variable(header, dimensions, offset_bytes));
    if (variables.back().has_records) record_bytes += variables.back().bytes;
  }
  for (const Variable& variable : variables) {
    if (variable.has_records && (records == 0 || records == kUnknown)) continue;
    const double earlier_records = variable.has_records ? static_cast<double>(records - 1) : 0;
    require_length(path, variable.start + earlier_records * record_bytes + variable.bytes);
  }
}

void require_whole_erdas(const Path& path) {
  const File file = File::for_reading(path);
  Fields fields(file, std::endian::little);
  for (const Node& node : read_nodes(fields)) {
    if (node.type == "Edms_State") require_length(path, end_of_blocks(fields, node));
  }
  for (const Spill& spill : read_spills(path)) require_length(spill.path, spill.bytes);
}

std::vector<Path> erdas_spill_files(const Path& path) {
  std::vector<Path> files;
  for (const Spill& spill : read_spills(path)) files.push_back(spill.path);
  return files;
}

}  // namespace normbake
