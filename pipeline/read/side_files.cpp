#include "pipeline/read/side_files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "pipeline/base/text.h"

namespace normbake {

std::vector<Path> side_files_of(const Path& image) {
  const std::string extension = lower_case(image.extension().string());
  const std::string& name = image.native();
  const std::string stem = name.substr(0, name.size() - extension.size());
  std::vector<Path> found;
  const auto look_for = [&](const std::string& base, std::string suffix) {
    if (::access((base + suffix).c_str(), F_OK) != 0) {
      for (char& letter : suffix) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
      if (::access((base + suffix).c_str(), F_OK) != 0) return;
    }
    found.emplace_back(base + suffix);
  };
  look_for(name, ".aux.xml");
  look_for(name, ".msk");
  look_for(stem, ".wld");
  look_for(stem, ".prj");
  if (extension.size() > 2) {
    look_for(stem, {'.', extension[1], extension.back(), 'w'});
    look_for(stem, extension + "w");
  }
  return found;
}

bool is_side_file(const Path& path) {
  constexpr std::array kExtensions{".xml",  ".msk",   ".ovr", ".wld",  ".prj", ".tfw",
                                   ".tifw", ".tiffw", ".pgw", ".pngw", ".jgw", ".jpgw"};
  return std::ranges::find(kExtensions, lower_case(path.extension().string())) != kExtensions.end();
}

}  // namespace normbake
