#include <fmt/core.h>

#include "pipeline/inspect/preview.h"
#include "tools/normbake/console.h"

namespace normbake {

Command preview_command() {
  return {"preview",
          "Make a lit picture of a normal map; 2D normals get arrows.",
          {"preview rock_normal.png -o rock_lit.png",
           "preview sand_normal.png -o sand_lit.jpg --convention directx --size 512"},
          {positional("NORMALS", "A normal map."),
           {.name = "--output", .value_name = "FILE", .help = "The picture.", .required = true},
           {"--size", "N", "The picture's longer side at most. Default: 1024."},
           {"--convention", "NAME", "How to read green. Default: as the file records, else opengl.", "Options",
            kConventionNames.words()}},
          [](const Arguments& arguments) -> Action {
            const int side = arguments.parsed("--size", integer_type(16, 8192)).value_or(1024);
            const auto convention = arguments.parsed("--convention", choice_type(kConventionNames));
            check_picture_path(arguments.at("--output"), {arguments.at("NORMALS")});
            return [&arguments, side, convention] {
              const InspectOptions options = arguments.inspect();
              const Size size = write_preview(NormalMap(arguments.at("NORMALS"), options.cancel),
                                              arguments.at("--output"), side, convention, options);
              if (!arguments.is_on("--quiet"))
                print_line(fmt::format("wrote {} ({}x{})", arguments.at("--output"), size.width, size.height));
              return kSucceeded;
            };
          }};
}

}  // namespace normbake
