#include "pipeline/platform/plugin.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "pipeline/platform/file.h"
#include "pipeline/platform/limits.h"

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
  if (symbol != nullptr) return symbol;
  const char* remedy = address_space_limit() == kUnlimited ? "install normbake again" : "raise 'ulimit -v'";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  throw Error(fmt::format("cannot load a plug-in: {}; {}", ::dlerror(), remedy));
}

}  // namespace normbake
