#include <fmt/core.h>

#include <algorithm>

#include "tools/normbake/console.h"

namespace normbake {
namespace {

std::vector<std::string> conventions() {
  const std::vector<OptionInfo> options = kernels().front().options;
  return std::ranges::find(options, "convention", &OptionInfo::name)->words;
}

}  // namespace

Command preview_command() {
  return {"preview",
          "Make a lit picture of a normal map; 2D normals get arrows.",
          {"preview rock_normal.png -o rock_lit.png",
           "preview sand_normal.png -o sand_lit.jpg --convention directx --size 512"},
          {positional("NORMALS", "A normal map."),
           {.name = "--output", .value_name = "FILE", .help = "The picture.", .required = true},
           {"--size", "N", "The picture's longer side at most. Default: 1024."},
           {"--convention", "NAME", "How to read green. Default: as the file records, else opengl.", "Options",
            conventions()}},
          [](const Arguments& arguments) -> Action {
            const Preview preview{.path = arguments.at("--output"),
                                  .longest_side = arguments.integer("--size", 16, 8192).value_or(1024),
                                  .convention = arguments.word("--convention", conventions())};
            check_picture_path(preview.path, {arguments.at("NORMALS")});
            return [&arguments, preview] {
              const Size size = preview_normal_map(arguments.at("NORMALS"), preview, arguments.run);
              if (!arguments.is_on("--quiet"))
                print_line(fmt::format("wrote {} ({}x{})", arguments.at("--output"), size.width, size.height));
              return kSucceeded;
            };
          }};
}

}  // namespace normbake
