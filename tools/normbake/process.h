#pragma once

namespace normbake {

/// Settles the standard streams, and how the process ends when it runs out of something. Call it before any file is
/// opened.
void set_up_process();

}  // namespace normbake
