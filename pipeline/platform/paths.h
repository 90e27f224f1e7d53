#pragma once

// What the file system says about a path. Links are followed, and what cannot be looked at counts as absent.

#include <filesystem>
#include <optional>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

[[nodiscard]] bool is_there(const Path& path);
/// Rather than a folder, a pipe or a device.
[[nodiscard]] bool is_plain_file(const Path& path);
[[nodiscard]] bool is_folder(const Path& path);
[[nodiscard]] bool is_writable(const Path& path);
[[nodiscard]] bool is_same_file(const Path& one, const Path& other);
[[nodiscard]] std::optional<uint64_t> size_of_file(const Path& path);
[[nodiscard]] std::optional<std::filesystem::file_time_type> time_of_last_write(const Path& path);

[[nodiscard]] Path working_folder();
[[nodiscard]] Path absolute_path(const Path& path);
/// Absolute, and without links as far as it exists. An empty path is the working folder.
[[nodiscard]] Path real_path(const Path& path);
/// The real path that a link leads to, whether or not anything is there. Nothing for what is no link.
[[nodiscard]] std::optional<Path> target_of_link(const Path& path);

/// As they are now, unlike those of a `FolderListing`.
[[nodiscard]] std::vector<Path> files_with_extension(const Path& folder, std::string_view extension);

/// These return whether they did so. If not, `system_error` tells why.
bool make_folder(const Path& path);
bool make_link(const Path& path, const Path& target);
/// Sets the time of its last write to now.
bool touch_file(const Path& path);
bool make_folders(const Path& path);  ///< with those above it; also true if it was there
bool remove_file(const Path& path);
bool remove_empty_folder(const Path& path);
bool rename_file(const Path& from, const Path& to);

}  // namespace normbake
