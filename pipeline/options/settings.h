#pragma once

#include <any>
#include <map>
#include <string>

#include "pipeline/formats/output_settings.h"
#include "pipeline/formats/read_settings.h"
#include "pipeline/surface/surface_request.h"

namespace normbake {

/// The value of every option, for one output of one job, by its owner. The options fill it.
struct Settings {
  ReadSettings read;
  TileSettings tiles;
  GridSettings grid;
  std::any kernel;  ///< a struct that only the kernel's own file knows
  OutputSettings output;

  /// The same values as text, spelled one way each: what the up-to-date check compares.
  std::map<std::string, std::string> canonical;

  template <class Own>
  [[nodiscard]] const Own& own() const {
    return std::any_cast<const Own&>(kernel);
  }
};

}  // namespace normbake
