#pragma once

// DDS has no metadata, but tools sign its 44 reserved bytes. They have room for a short form of the record:
// "normbake: map=bent-normal convention=opengl encoding=xy" becomes "NBAKopengl exy mBENT".

#include <string>

#include "pipeline/formats/gpu/gpu_containers.h"

namespace normbake {

/// Leaves out a planet's graticule, and the `stretch` of a long list. Constants keep two decimals.
void store_record(std::string_view record, DdsHeader& header);

/// In its full form. Empty if normbake did not write the file.
[[nodiscard]] std::string record_of(const DdsHeader& header);

}  // namespace normbake
