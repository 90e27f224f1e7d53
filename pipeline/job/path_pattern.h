#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/platform/file.h"
#include "pipeline/surface/surface_request.h"

namespace normbake {

/// Matches one file or folder name. `*` and `?` are wildcards; `{x}`, `{y}` and `{z}` match integers, which go
/// to `fields` and must agree with those there. With `classes`, `[a-z]` is a wildcard too. The case of the letters
/// A to Z does not count.
[[nodiscard]] bool match_name(std::string_view pattern, std::string_view name, bool classes, Fields& fields);

/// An input: a path, a glob or a tile pattern.
class InputPattern {
 public:
  /// A file with exactly this name is taken as it is, whatever characters it has.
  InputPattern(const Path& folder, const std::string& text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool is_plain_path() const { return parts_.empty(); }
  [[nodiscard]] bool has(std::string_view placeholder) const;
  /// In the order of their names. Wildcards pass over hidden files and side files. A plain path matches itself.
  /// Where names differ only in case, the one in the pattern's own case wins.
  [[nodiscard]] std::vector<InputMatch> find() const;

 private:
  void search(const Path& start, const Path& below, size_t part, const Fields& fields,
              std::vector<InputMatch>& found) const;

  std::string text_;
  Path folder_;
  Path fixed_;  ///< from `folder_` to the first name with a wildcard
  std::vector<std::string> parts_;
};

/// An output path with placeholders.
class OutputTemplate {
 public:
  /// Throws for an unknown placeholder.
  OutputTemplate(Path folder, const std::string& text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has(std::string_view placeholder) const;
  /// Throws if a file's name would lead out of the template's folder.
  [[nodiscard]] Path expand(const Fields& fields) const;

 private:
  Path folder_;
  std::string text_;
};

}  // namespace normbake
