#pragma once

#include <string>
#include <string_view>

#include "pipeline/platform/cancel.h"
#include "pipeline/platform/file.h"

namespace normbake {

/// 128 bits of XXH3, in hexadecimal.
[[nodiscard]] std::string hash_text(std::string_view text);

/// The hash of the hashes of a file's pieces, so that all cores can read a large one.
[[nodiscard]] std::string hash_content(const File& file, Cancel cancel);

}  // namespace normbake
