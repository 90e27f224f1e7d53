#pragma once

namespace normbake {

/// Settles what a library may not decide for its host: the standard streams, the allocator, other libraries' pools,
/// and how the process ends when it runs out of something. Call it before any file is opened or thread started.
void set_up_process();

}  // namespace normbake
