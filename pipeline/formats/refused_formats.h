#pragma once

#include "pipeline/formats/reader.h"

namespace normbake {

/// Throws an error with the format's name and the command that converts it, if the file is of a known format that
/// normbake does not read. `head.bytes` is empty for a folder.
void refuse_known_format(const FileHead& head);

}  // namespace normbake
