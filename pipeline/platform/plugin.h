#pragma once

namespace normbake {

/// The address of a function in `normbake-PLUGIN.so`, which lies beside this library and is loaded on first use.
///
/// OpenImageIO and GDAL bring some 260 shared libraries, and loading those takes longer than most bakes.
/// So the code that calls them is built apart, and a job pays only for what its files need.
[[nodiscard]] void* plugin_symbol(const char* plugin, const char* name);

}  // namespace normbake

/// The function `name`, declared `extern "C"`, from a plug-in.
#define NORMBAKE_PLUGIN(plugin, name) reinterpret_cast<decltype(&(name))>(::normbake::plugin_symbol(plugin, #name))
