#pragma once

#include <OpenImageIO/imageio.h>

#include <mutex>

namespace normbake {

/// Threads and memory are normbake's to manage, and so is the choice of a file's reader.
inline void set_up_oiio() {
  static std::once_flag once;
  std::call_once(once, [] {
    OIIO::attribute("threads", 1);
    OIIO::attribute("exr_threads", -1);
    OIIO::attribute("try_all_readers", 0);
    OIIO::attribute("limits:imagesize_MB", 0);
    OIIO::attribute("limits:resolution", 0);
  });
}

}  // namespace normbake
