#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Metres, from free text such as "m", "metres a.s.l." or "US survey foot".
[[nodiscard]] std::optional<double> parse_length_unit(std::string_view text);

/// The band's unit, else the vertical CRS's, else the map's own. Negative if the values are depths.
[[nodiscard]] std::optional<double> unit_in_metres(const Metadata& metadata);

}  // namespace normbake
