#pragma once

#include <optional>
#include <string>

#include "core/samples.h"
#include "normbake/plane.h"

namespace normbake {

enum class Values { unit, stored, two_byte, terrain_rgb, terrarium };

struct Nodata {
  enum class Kind { from_file, none, alpha, number };

  Kind kind = Kind::from_file;
  double number = 0;
};

struct RawType {
  SampleType type = SampleType::u16;
  bool big_endian = false;

  bool operator==(const RawType&) const = default;
};

/// What the user says about reading an input.
struct ReadSettings {
  std::optional<std::string> channel;
  std::optional<Values> values;
  Nodata nodata;
  std::optional<Size> raw_size;
  std::optional<RawType> raw_type;
  std::optional<int> raw_channels;
  bool flip_y = false;
};

}  // namespace normbake
