#include "pipeline/job/schema.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "pipeline/options/options.h"

namespace normbake {
namespace {

using Json = nlohmann::ordered_json;

/// Options of one name differ between kernels, so each has its own definition.
std::string definition_name(const Option& option) {
  return option.kernels.size() == 1 ? kKernelNames.of(option.kernels[0]) + "_" + option.name : option.name;
}

Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Json closed_map(const Json& properties) {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Json one_or_list(const Json& one) { return {{"anyOf", {one, {{"type", "array"}, {"items", one}, {"minItems", 1}}}}}; }

}  // namespace

std::string job_schema() {
  const Json path = {{"type", "string"}, {"minLength", 1}};
  Json definitions;
  Json output = {{"path", path}};
  Json defaults = {
      {"kernel", {{"enum", kKernelNames.words()}}}, {"input", reference("input")}, {"outputs", reference("outputs")}};
  for (const Option& option : options()) {
    Json& definition = definitions[definition_name(option)] = Json::parse(option.syntax.schema);
    definition["description"] = fmt::format("{} Default: {}.", option.help, option.default_in_words(""));
    defaults[option.name]["anyOf"].push_back(reference(definition_name(option)));
    if (option.group == Option::Group::output) output[option.name] = reference(definition_name(option));
  }
  definitions["output"] = closed_map(output);
  definitions["output"]["required"] = {"path"};
  definitions["input"] = one_or_list(path);
  definitions["outputs"] = one_or_list({{"anyOf", {path, reference("output")}}});

  Json job = closed_map(defaults);
  definitions["defaults"] = job;
  job = {{"allOf", {reference("defaults")}}};
  for (const auto& [name, kernel] : kKernelNames.entries) {
    Json properties = {{"kernel", true}, {"outputs", true}};
    if (kernel != KernelKind::sphere) properties["input"] = true;
    for (const Option& option : options()) {
      if (option.applies_to(kernel)) properties[option.name] = reference(definition_name(option));
    }
    const Json is_kernel = {{"required", {"kernel"}}, {"properties", {{"kernel", {{"const", name}}}}}};
    job["allOf"].push_back({{"if", is_kernel}, {"then", closed_map(properties)}});
  }
  definitions["job"] = job;

  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "normbake job file"}};
  schema.update(closed_map({{"$schema", {{"type", "string"}}},
                            {"defaults", reference("defaults")},
                            {"jobs", one_or_list(reference("job"))}}));
  schema["patternProperties"] = {{"^x-", true}};
  schema["required"] = {"jobs"};
  schema["definitions"] = definitions;
  return schema.dump(2) + "\n";
}

std::string option_reference() {
  std::string page =
      "# Options\n\nThis page is the output of `normbake schema --markdown`. In a job file an option is a key such as\n"
      "`pixel_size: [2, 3]`; on the command line it is a flag such as `--pixel-size 2,3`. Named values ignore case.\n";
  const auto section = [&](std::string_view title, const auto& wanted) {
    page += fmt::format("\n## {}\n\n| Option | Meaning | Values | Default |\n| --- | --- | --- | --- |\n", title);
    for (const Option& option : options()) {
      if (!wanted(option)) continue;
      const bool heights_only = option.group == Option::Group::input && !option.applies_to(KernelKind::centroid);
      page +=
          fmt::format("| `{}` | {}{} | {} | {} |\n", option.name, option.help,
                      heights_only ? " Not for `centroid`." : "", option.syntax.accepts, option.default_in_words("`"));
    }
  };
  section("Inputs", [](const Option& option) { return option.group == Option::Group::input; });
  section("Tile sets", [](const Option& option) { return option.group == Option::Group::tiles; });
  for (const auto& entry : kKernelNames.entries) {
    section(entry.first, [&](const Option& option) {
      return option.group == Option::Group::kernel && option.applies_to(entry.second);
    });
  }
  section("Outputs", [](const Option& option) { return option.group == Option::Group::output; });
  return page;
}

}  // namespace normbake
