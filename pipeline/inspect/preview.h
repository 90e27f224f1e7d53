#pragma once

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// How a `Preview` is drawn.
struct PreviewSettings {
  int longest_side = 0;
  std::optional<Convention> convention;  ///< instead of the recorded one
  std::optional<ValueRange> stretch;
};

/// Draws the map `result.path` as `result.picture`, and fills in the rest. See `preview_normal_map`.
void write_preview(const PreviewSettings& settings, const InspectOptions& options, FilePreview& result);

/// See `preview_files`.
[[nodiscard]] std::vector<FilePreview> preview_each_file(const std::vector<std::string>& inputs, const Path& output,
                                                         const PreviewSettings& settings, bool force,
                                                         const InspectOptions& options,
                                                         const OnResult<FilePreview>& on_result);

}  // namespace normbake
