#include <fmt/core.h>

#include <cmath>

#include "tools/normbake/console.h"

namespace normbake {
namespace {

std::string describe_flat(const Findings& findings) {
  if (findings.share_flat == 0) return "no pixel is flat";
  return fmt::format("{:.5g}, {:.5g}, {:.5g} ({:.2g}% of the pixels)", findings.flat[0], findings.flat[1],
                     findings.flat[2], 100 * findings.share_flat);
}

std::string describe_convention(const Findings& findings) {
  if (!findings.convention)
    return findings.share_facing_away > 0.05 ? "cannot tell: the normals are in object space" : "cannot tell";
  return fmt::format("{} (agreement {:.2f})", findings.convention == Convention::opengl ? "OpenGL" : "DirectX",
                     std::abs(findings.curl_agreement));
}

const char* describe_tiling(const Findings& findings) {
  const auto [across, down] = findings.tiles;
  if (across && down) return "yes";
  if (across) return "only left to right";
  return down ? "only top to bottom" : "no";
}

ExitStatus check(const Arguments& arguments) {
  const std::string& path = arguments.at("NORMALS");
  const Findings findings = check_normal_map(path, arguments.run);
  const std::string lengths = fmt::format("mean {:.4f}; {:.1f}% are within a tenth of 1", findings.mean_length,
                                          100 * findings.share_of_unit_length);
  if (!findings.is_normal_map) {
    throw Error(path, "is no normal map: its pixels are not unit vectors (length: " + lengths +
                          "); if it is a height map, bake it with 'normbake planar'");
  }
  print_description({{"size", fmt::format("{}x{}", findings.size.width, findings.size.height)},
                     {"encoding", findings.encoding},
                     {"length", lengths},
                     {"flat", describe_flat(findings)},
                     {"tiles", describe_tiling(findings)},
                     {"convention", describe_convention(findings)}});
  if (findings.recorded_convention && findings.convention && findings.convention != findings.recorded_convention)
    print_problem(path + ": warning: its metadata records the other convention");
  return kSucceeded;
}

}  // namespace

Command check_command() {
  return {"check",
          "Examine any normal map: length, flat value, tiling, convention.",
          {"check sand_normal.png"},
          {positional("NORMALS", "A normal map. The exit status is 1 if it is none.")},
          [](const Arguments& arguments) -> Action { return [&arguments] { return check(arguments); }; }};
}

}  // namespace normbake
