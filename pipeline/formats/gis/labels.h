#pragma once

// The text that describes a planetary image, at the start of its file or in a file of its own.

#include <optional>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

enum class LabelKind { none, isis3, pds3, pds4 };

/// From the start of a file.
[[nodiscard]] LabelKind kind_of_label(std::string_view head);

struct Label {
  Path path;
  LabelKind kind = LabelKind::none;
};

/// The `.lbl` or `.xml` of the same stem that names this file, if there is one.
[[nodiscard]] std::optional<Label> label_beside(const Path& samples);

/// The label's text, without the samples that may follow it.
[[nodiscard]] std::string text_of_label(const Path& label);

/// Every value that the text of an ISIS3 or PDS3 label gives to `key`, which is in lower case. Of a list it is the
/// first item. Comments are searched too, so that none can hide a value from this and show it to GDAL.
[[nodiscard]] std::vector<std::string> label_values(std::string_view text, std::string_view key);

/// The files that exist under a name that the label gives, in any of the spellings that GDAL tries. Throws if the
/// name does not lead from the label's folder to a plain file.
[[nodiscard]] std::vector<Path> files_called(const Path& label, const std::string& name);

/// All the files in which the label says its samples are.
[[nodiscard]] std::vector<Path> files_in_label(const Path& label);

}  // namespace normbake
