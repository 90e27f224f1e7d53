#pragma once

// For a program that does nothing but bake, as the command. Nothing else in the library changes the process.

#include <cstdint>

namespace normbake {

/// Tunes the whole process for baking: the allocator, the limit of open files, and through the environment GDAL,
/// PROJ and OpenImageIO. Call it before any other thread runs. `memory` is as in `RunOptions`.
void dedicate_process(uint64_t memory = 0);

/// Removes the temporary files of all unfinished outputs, for a process that is about to end without unwinding.
/// It allocates nothing.
void abandon_outputs();

}  // namespace normbake
