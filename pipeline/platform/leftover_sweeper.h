#pragma once

#include <map>
#include <mutex>

#include "pipeline/platform/file.h"

namespace normbake {

/// `OutputFile::remove_leftovers` for many files. It lists each folder once, and spares the search where there is
/// nothing to find. Any thread may call it.
class LeftoverSweeper {
 public:
  void sweep(const Path& output);

 private:
  std::mutex mutex_;
  std::map<std::string, bool> may_have_leftovers_;  ///< by folder
};

}  // namespace normbake
