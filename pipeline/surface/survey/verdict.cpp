#include "pipeline/surface/survey/verdict.h"

#include <nlohmann/json.hpp>

namespace normbake {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueRange, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IdleChannel, name, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChannelVerdict, height, low_byte, idle, has_backdrop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VectorVerdict, is_signed, lacks_z, green)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, big_endian, channels, overlap, solid, radii, vectors, has_tilt, tilt_factor)

std::string Verdict::to_text() const {
  return nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Verdict> Verdict::parse(const std::string& text) try {
  return nlohmann::json::parse(text).get<Verdict>();
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace normbake
