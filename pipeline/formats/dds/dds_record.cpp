#include "pipeline/formats/dds/dds_record.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "pipeline/text/text.h"

namespace normbake {
namespace {

struct Abbreviation {
  std::string_view full;
  std::string_view brief;
};

constexpr std::string_view kSignature = "NBAK";

/// In the order in which they get room. The convention has no letter: it follows the signature.
constexpr std::array<Abbreviation, 6> kKeys{
    {{"encoding", "e"}, {"up", "u"}, {"swizzle", "s"}, {"alpha", "a"}, {"map", "m"}, {"stretch", "t"}}};

constexpr std::array<Abbreviation, 7> kWords{{{"hemi-octahedral", "HOCT"},
                                              {"octahedral", "OCT"},
                                              {"bent-normal", "BENT"},
                                              {"curvature", "CURV"},
                                              {"hillshade", "HILL"},
                                              {"occlusion", "OCCL"},
                                              {"roughness", "RGH"}}};

/// Empty if the record has no such field.
std::string value_in(std::string_view record, std::string_view key) {
  for (const std::string& field : split(record, ' ')) {
    const std::vector<std::string> pair = split(field, '=');
    if (pair.size() == 2 && pair[0] == key) return pair[1];
  }
  return {};
}

std::string with_short_constants(const std::string& list) {
  std::vector<std::string> parts = split(list, ',');
  for (std::string& part : parts) {
    if (const std::optional<double> constant = to_number(part)) part = fmt::format("{:.2f}", *constant);
  }
  return fmt::to_string(fmt::join(parts, ","));
}

}  // namespace

void store_record(std::string_view record, DdsHeader& header) {
  if (record.empty()) return;
  std::string text = std::string(kSignature) + value_in(record, "convention");
  for (const Abbreviation& key : kKeys) {
    std::string value = value_in(record, key.full);
    if (value.empty()) continue;
    if (key.full == "map") value = with_short_constants(value);
    for (const Abbreviation& word : kWords) value = replace_all(value, word.full, word.brief);
    const std::string field = fmt::format(" {}{}", key.brief, value);
    if (text.size() + field.size() <= header.reserved.size()) text += field;
  }
  text.copy(header.reserved.data(), text.size());
}

std::string record_of(const DdsHeader& header) {
  const std::string text(header.reserved.begin(), std::ranges::find(header.reserved, '\0'));
  if (!text.starts_with(kSignature)) return {};
  std::string record = "normbake:";
  for (const std::string& field : split(text, ' ')) {
    if (field.starts_with(kSignature) && field != kSignature)
      record += " convention=" + field.substr(kSignature.size());
    for (const Abbreviation& key : kKeys) {
      if (field.starts_with(key.brief)) record += fmt::format(" {}={}", key.full, field.substr(key.brief.size()));
    }
  }
  for (const Abbreviation& word : kWords) record = replace_all(record, word.brief, word.full);
  return record;
}

}  // namespace normbake
