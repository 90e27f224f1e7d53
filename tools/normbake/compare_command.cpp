#include <fmt/core.h>

#include "tools/normbake/console.h"

namespace normbake {
namespace {

ExitStatus compare(const Arguments& arguments, std::optional<double> limit) {
  std::optional<DifferencePicture> picture;
  if (const auto path = arguments.find("--output")) {
    picture = DifferencePicture{*path};
    if (limit && *limit > 0) picture->white_angle = *limit;
  }
  const Comparison angles = compare_normal_maps(arguments.at("A"), arguments.at("B"), picture, arguments.run);
  print_description(
      {{"mean", fmt::format("{:.4g} degrees", angles.mean)},
       {"99th percentile", fmt::format("{:.3g} degrees", angles.percentile_99)},
       {"largest", fmt::format("{:.4g} degrees at column {}, row {}", angles.largest, angles.x, angles.y)}});
  if (angles.records_differ) {
    print_problem("warning: the maps record different conventions or axes, and are compared as stored");
  }
  if (!limit || angles.largest <= *limit) return kSucceeded;
  print_problem(fmt::format("{} differs from {} by {:.4g} degrees, which is more than {}", arguments.at("B"),
                            arguments.at("A"), angles.largest, *limit));
  return kFailed;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Measure the angles between two normal maps.",
          {"compare golden.png new.png --max-angle 0.01", "compare rock.exr rock.dds -o difference.png"},
          {positional("A", "A normal map."),
           positional("B", "Another of the same size."),
           {"--max-angle", "DEGREES", "Exit with status 1 if any pixel differs by more."},
           {"--output", "FILE", "A picture of the difference: black is none, and white is --max-angle or 10 degrees."}},
          [](const Arguments& arguments) -> Action {
            const auto limit = arguments.number("--max-angle", 0, 180);
            if (const auto picture = arguments.find("--output"))
              check_picture_path(*picture, {arguments.at("A"), arguments.at("B")});
            return [&arguments, limit] { return compare(arguments, limit); };
          }};
}

}  // namespace normbake
