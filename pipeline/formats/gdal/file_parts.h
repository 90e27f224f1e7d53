#pragma once

// In the GDAL plug-in: the choice among the rasters of one file, such as netCDF's variables.

#include "pipeline/formats/image_file.h"

namespace normbake {

struct FilePart {
  std::string name;       ///< for `channel`
  std::string gdal_name;  ///< by which GDAL opens it
  std::string meaning;    ///< other words for what it holds, if any
};

/// A part in a group or folder also goes by its last name, and a file by its stem.
[[nodiscard]] bool is_called(const FilePart& part, const std::string& channel);

/// Whether `channel` asks for a part, rather than for a colour or an index within one.
[[nodiscard]] bool names_a_part(const std::optional<std::string>& channel);

/// The part that `channel` names, else the only one, else the only one that is named as heights are. Otherwise throws
/// an error that lists them.
[[nodiscard]] FilePart choose_part(const Path& path, const std::vector<FilePart>& parts,
                                   const std::optional<std::string>& channel);

/// "z" for one band, and "z:0", "z:1" for several.
void name_channels_after(const std::string& part, int bands, Metadata& metadata);

}  // namespace normbake
