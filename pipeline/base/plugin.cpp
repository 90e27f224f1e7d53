#include "pipeline/base/plugin.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "pipeline/base/file.h"

namespace normbake {

void* plugin_symbol(const char* plugin, const char* name) {
  static const Path folder = [] {
    Dl_info self{};
    ::dladdr(reinterpret_cast<void*>(&plugin_symbol), &self);
    return std::filesystem::absolute(self.dli_fname).parent_path();
  }();
  const Path path = folder / fmt::format("normbake-{}.so", plugin);
  void* library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* symbol = library != nullptr ? ::dlsym(library, name) : nullptr;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  if (symbol == nullptr) throw Error(fmt::format("cannot load a plug-in: {}; install normbake again", ::dlerror()));
  return symbol;
}

}  // namespace normbake
