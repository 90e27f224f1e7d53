#pragma once

#include <string>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

/// Files to choose from, made ready once for any number of globs.
class GlobCandidates {
 public:
  explicit GlobCandidates(const std::vector<std::string_view>& paths);

 private:
  friend class Glob;

  struct Candidate {
    std::string path;  ///< absolute, and in lower case
    std::string name;
  };

  std::vector<Candidate> files_;
};

/// Chooses among files that have been found already, with the wildcards and alternatives of an input, in any letter
/// case. It looks at no folder.
class Glob {
 public:
  /// Without a slash, it is matched against a file's name. Otherwise it starts at `folder`, though a leading `**`
  /// reaches files outside that too. A slash at its end stands for all below.
  Glob(const Path& folder, const std::string& text);

  /// From now on it also matches what the other does, where its own text matches nothing.
  void add(const Glob& other) { wild_.push_back(other.literal_); }

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The indices of those that match, in order. Brackets and braces are plain text if a file really has them.
  [[nodiscard]] std::vector<size_t> choose(const GlobCandidates& candidates) const;

 private:
  /// One way to read the text.
  struct Reading {
    Reading(const Path& folder, const std::string& text, bool with_classes);
    [[nodiscard]] bool matches(const GlobCandidates::Candidate& file) const;

    bool classes;
    std::vector<std::string> start;  ///< the names of the folder where `parts` start; none for a file's name alone
    std::vector<std::string> parts;
    std::string clue;  ///< text that every match has, which rules out most files at little cost
  };

  std::string text_;
  Reading literal_;
  std::vector<Reading> wild_;  ///< with brackets and braces as wildcards, if there are any
};

}  // namespace normbake
