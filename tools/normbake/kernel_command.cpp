#include "pipeline/run/batch.h"
#include "tools/normbake/console.h"

namespace normbake {
namespace {

struct Wording {
  std::string summary;
  std::vector<std::string> examples;
};

Wording wording_of(KernelKind kernel) {
  const std::array<Wording, 4> all{
      Wording{"Bake a height map or elevation data.",
              {"planar rock_height.png -o rock_normal.png --edge wrap --amplitude 2%",
               "planar 'textures/*_height.png' -o 'build/{stem}.dds' --convention unreal",
               "planar 'srtm/*.hgt' --mosaic -o normals.tif"}},
      Wording{"Bake an equirectangular planet.",
              {"spherical moon.png -o moon_normal.png --amplitude 1% --space tangent",
               "spherical earth.tif -o earth_normal.exr --up y"}},
      Wording{"Bake the normals of a sphere or spheroid.",
              {"sphere --size 512 -o ball.png", "sphere --size 512x256 --radius 250,120,60 -o lens.exr"}},
      Wording{
          "Bake the surface normals of 2D terrain.",
          {"centroid level.png -o level_normal.png --radius 8", "centroid level.png -o surface.csv --solid light"}}};
  return all[static_cast<size_t>(kernel)];
}

/// The flags as the map of a job.
Value job_of(KernelKind kernel, const Arguments& arguments) {
  Value job{Value::Kind::map};
  job.entries.push_back({"kernel", {}, Value::scalar(kKernelNames.of(kernel))});
  for (const auto& [key, name] : {std::pair{"input", "IN"}, std::pair{"outputs", "--output"}}) {
    if (!arguments.find(name)) continue;
    Value list{Value::Kind::list};
    for (const std::string& path : arguments.values.at(name)) list.items.push_back(Value::scalar(path));
    job.entries.push_back({key, {}, std::make_shared<Value>(std::move(list))});
  }
  for (const Option& option : options()) {
    const auto text = arguments.find(option.flag());
    if (text && option.applies_to(kernel)) job.entries.push_back({option.name, {}, Value::scalar(*text)});
  }
  return job;
}

ExitStatus bake(const Job& job, const Arguments& arguments) {
  RunConsole console(arguments);
  try {
    return console.finish(run_jobs({&job, 1}, std::nullopt, console.options()));
  } catch (const Error& clash) {
    print_error(clash);
    return kBadUsage;
  }
}

}  // namespace

Command kernel_command(KernelKind kernel) {
  auto [summary, examples] = wording_of(kernel);
  std::vector<Parameter> parameters;
  if (kernel != KernelKind::sphere) {
    parameters.push_back(positional("IN", "Paths, globs or tile patterns such as 'h_x{x}_y{y}.png'."));
    parameters.back().repeats = true;
  }
  parameters.push_back(
      {.name = "--output",
       .value_name = "FILE",
       .help = "May be repeated. The extension picks the format; {stem}, {dir}, {x}, {y} and {z} come from the input.",
       .required = true,
       .repeats = true});
  parameters.push_back({"--force", "", "Let a name with placeholders replace a file that normbake did not make."});
  for (const Option& option : options()) {
    if (option.applies_to(kernel)) parameters.push_back(parameter_of(option));
  }
  return {kKernelNames.of(kernel), summary, examples, parameters, [kernel](const Arguments& arguments) -> Action {
            return [&arguments, job = read_job(job_of(kernel, arguments), {})] { return bake(job, arguments); };
          }};
}

}  // namespace normbake
