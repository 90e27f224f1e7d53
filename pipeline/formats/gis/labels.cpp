#include "pipeline/formats/gis/labels.h"

#include <algorithm>
#include <cctype>

#include "pipeline/formats/reader.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/platform/paths.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr std::string_view kSpace = " \t\r\n\v\f";

bool has(std::string_view text, std::string_view word) { return text.find(word) != std::string_view::npos; }

void skip_any_of(std::string_view letters, std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

void skip_past(std::string_view end, std::string_view& text) {
  const size_t at = text.find(end);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
}

void skip_space_and_comments(std::string_view& text) {
  for (skip_any_of(kSpace, text); text.starts_with("/*") || text.starts_with('#'); skip_any_of(kSpace, text)) {
    const bool is_bracketed = text.starts_with("/*");
    skip_past(is_bracketed ? "*/" : "\n", text);
  }
}

/// A quoted text, or a word, which a hyphen at the end of a line continues.
std::string first_value(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) return std::string(text.substr(1, text.find(text[0], 1) - 1));
  std::string word;
  while (true) {
    const size_t end = std::min(text.find_first_of(" \t\r\n\v\f=,)"), text.size());
    word += text.substr(0, end);
    text.remove_prefix(end);
    if (!word.ends_with('-') || !(text.starts_with('\r') || text.starts_with('\n'))) return word;
    word.pop_back();
    skip_any_of(kSpace, text);
  }
}

/// The texts of the elements `file_name`, in any namespace.
std::vector<std::string> xml_file_names(std::string_view text) {
  std::vector<std::string> names;
  for (skip_past("file_name>", text); !text.empty(); skip_past("file_name>", text)) {
    const std::string name(trimmed(text.substr(0, text.find('<'))));
    if (!name.empty()) names.push_back(replace_all(name, "&amp;", "&"));
  }
  return names;
}

std::vector<std::string> names_in_label(const Path& label) {
  const std::string text = text_of_label(label);
  if (kind_of_label(text.substr(0, kHeadBytes)) == LabelKind::pds4) return xml_file_names(text);
  std::vector<std::string> names;
  for (const char* key : {"^core", "^image", "^qube", "^spectral_qube"})
    std::ranges::copy(label_values(text, key), std::back_inserter(names));
  if (has(lower_case(text), "compressed_file"))
    std::ranges::copy(label_values(text, "file_name"), std::back_inserter(names));
  return names;
}

std::string upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace

LabelKind kind_of_label(std::string_view head) {
  const std::string_view text = head.substr(0, head.find('\0'));
  const bool is_xml = has(text, "<Product_") || has(text, ":Product_") || has(text, "<?xml");
  if (is_xml) return has(text, "://pds.nasa.gov/pds4/pds/v1") ? LabelKind::pds4 : LabelKind::none;
  if (has(text, "IsisCube")) return LabelKind::isis3;
  return has(text, "PDS_VERSION_ID") || has(text, "ODL_VERSION_ID") ? LabelKind::pds3 : LabelKind::none;
}

std::optional<Label> label_beside(const Path& samples) {
  const std::string own_name = lower_case(samples.filename().string());
  for (const char* extension : {".lbl", ".xml"}) {
    const std::optional<Path> label = sibling_ending_in(samples, extension);
    if (!label || !is_plain_file(*label)) continue;
    const LabelKind kind = kind_of_label(File::for_reading(*label).read_text(kHeadBytes));
    if (kind != LabelKind::none && std::ranges::count(names_in_label(*label), own_name, lower_case) > 0)
      return Label{*label, kind};
  }
  return std::nullopt;
}

std::string text_of_label(const Path& label) {
  constexpr size_t kStep = 64 << 10;
  constexpr size_t kLongest = 4 << 20;
  const File file = File::for_reading(label);
  for (size_t limit = kStep; limit <= kLongest; limit *= 4) {
    std::string text = file.read_text(limit);
    // GDAL stops only at these, and at the end of the chunk that has one.
    const size_t end =
        std::min({text.find("\nEND\n"), text.find("\r\nEND\r\n"), text.find("\nEnd\n"), text.find("\r\nEnd\r\n")});
    const bool is_xml = kind_of_label(text.substr(0, kHeadBytes)) == LabelKind::pds4;
    if (end != std::string::npos && !is_xml) return text.substr(0, end + kHeadBytes);
    const bool has_padded_end = limit == kLongest && (has(text, "\nEND") || has(text, "\nEnd"));
    if (text.size() < limit || has_padded_end) return text;
  }
  throw Error(label, "its label has no end; copy it again");
}

std::vector<std::string> label_values(std::string_view text, std::string_view key) {
  const std::string lower = lower_case(text);
  std::vector<std::string> values;
  for (size_t at = lower.find(key); at != std::string::npos; at = lower.find(key, at + 1)) {
    const bool ends_another_key = at > 0 && lower[at - 1] == '_';
    std::string_view rest = text.substr(at + key.size());
    skip_any_of("\"'", rest);
    skip_space_and_comments(rest);
    if (ends_another_key || !rest.starts_with('=')) continue;
    rest.remove_prefix(1);
    skip_space_and_comments(rest);
    skip_any_of("( \t\r\n", rest);
    values.push_back(first_value(rest));
  }
  return values;
}

std::vector<Path> files_called(const Path& label, const std::string& name) {
  const auto refuse = [&] {
    return Error(label, "its label names '" + name +
                            "', which is no plain file beside it; put the samples there, and give only their name");
  };
  if (name.starts_with('/') || has(name, ":")) throw refuse();
  std::vector<Path> files;
  for (const std::string& spelling : {name, replace_all(name, " ", "_"), upper_case(name), lower_case(name)}) {
    const Path file = label.parent_path() / spelling;
    if (name.empty() || !is_there(file) || std::ranges::count(files, file) > 0) continue;
    if (!is_plain_file(file)) throw refuse();
    files.push_back(file);
  }
  return files;
}

std::vector<Path> files_in_label(const Path& label) {
  std::vector<Path> files;
  for (const std::string& name : names_in_label(label)) {
    const bool is_record_number = to_number(name).has_value();
    if (!is_record_number) std::ranges::copy(files_called(label, name), std::back_inserter(files));
  }
  return files;
}

}  // namespace normbake
