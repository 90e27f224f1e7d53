#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "normbake/options.h"
#include "pipeline/kernels/kernel_table.h"
#include "pipeline/options/shared_options.h"

namespace normbake {
namespace {

using Json = nlohmann::ordered_json;

/// Options of one name differ between kernels, so each has its own definition.
std::string definition_name(const Option& option) {
  if (option.group != Option::Group::kernel) return option.name;
  const auto owns_it = [&](const KernelType& kernel) { return find_option(option.name, kernel) == &option; };
  return std::ranges::find_if(kernel_types(), owns_it)->name + "_" + option.name;
}

Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Json closed_map(const Json& properties) {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Json one_or_list(const Json& one) { return {{"anyOf", {one, {{"type", "array"}, {"items", one}, {"minItems", 1}}}}}; }

/// The same where there may be none.
Json any_number_of(const Json& one) {
  return {{"anyOf", {one, {{"type", "array"}, {"items", one}}, {{"type", "null"}}}}};
}

Json described(Json schema, std::string_view description) {
  schema["description"] = description;
  return schema;
}

/// `options` are the properties that a job has for them.
Json overrides_with(Json options) {
  options.erase("mosaic");
  options["match"] = reference("match");
  Json one = closed_map(options);
  one["required"] = {"match"};
  return described(any_number_of(one), "Other options for the inputs that match. The last match wins.");
}

/// The keys of a job or of defaults that have these options.
Json job_with(const Json& options, bool has_input) {
  Json properties = {{"kernel", {{"enum", kernel_names()}}}, {"outputs", reference("outputs")}};
  if (has_input) {
    properties.update({{"input", reference("input")}, {"exclude", reference("exclude")}});
    properties["overrides"] = overrides_with(options);
  }
  properties.update(options);
  return closed_map(properties);
}

std::string table_head(std::string_view title) {
  return fmt::format("\n## {}\n\n| Option | Meaning | Values | Default |\n| --- | --- | --- | --- |\n", title);
}

std::string table_row(const Option& option, std::string_view remark = {}) {
  return fmt::format("| `{}` | {}{} | {} | {} |\n", option.name, option.help, remark, option.syntax.accepts,
                     option.default_in_words("`"));
}

std::string shared_table(std::string_view title, Option::Group group) {
  std::string table = table_head(title);
  for (const auto& [option, needs] : shared_options()) {
    if (option.group != group) continue;
    table += table_row(option, needs == SharedOption::Needs::heights ? " Only for kernels that take heights." : "");
  }
  return table;
}

}  // namespace

std::string job_schema() {
  const Json path = {{"type", "string"}, {"minLength", 1}};
  Json definitions;
  Json output = {{"path", path}};
  Json any_options;
  for (const Option* row : all_options()) {
    const Option& option = *row;
    Json& definition = definitions[definition_name(option)] = Json::parse(option.syntax.schema);
    definition["description"] = fmt::format("{} Default: {}.", option.help, option.default_in_words(""));
    any_options[option.name]["anyOf"].push_back(reference(definition_name(option)));
    if (option.group == Option::Group::output) output[option.name] = reference(definition_name(option));
  }
  definitions["output"] = closed_map(output);
  definitions["output"]["required"] = {"path"};
  definitions["input"] = described(
      one_or_list(path), "Paths, globs or tile patterns. {name} captures text for the outputs; {png,tga} is either.");
  definitions["exclude"] = described(any_number_of(path), "Globs of inputs to leave out.");
  definitions["match"] = described(one_or_list(path), "Globs of inputs. One without a slash is matched to the name.");
  definitions["outputs"] = one_or_list({{"anyOf", {path, reference("output")}}});

  definitions["defaults"] = job_with(any_options, true);
  Json job = {{"allOf", {reference("defaults")}}};
  for (const KernelType& kernel : kernel_types()) {
    Json options;
    for (const Option* option : options_of(kernel)) options[option->name] = reference(definition_name(*option));
    const Json is_kernel = {{"required", {"kernel"}}, {"properties", {{"kernel", {{"const", kernel.name}}}}}};
    job["allOf"].push_back({{"if", is_kernel}, {"then", job_with(options, kernel.input != InputRole::none)}});
  }
  definitions["job"] = job;

  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "normbake job file"}};
  schema.update(closed_map({{"$schema", {{"type", "string"}}},
                            {"include", described(any_number_of(path), "Other files, whose defaults apply first.")},
                            {"defaults", reference("defaults")},
                            {"jobs", one_or_list(reference("job"))}}));
  schema["patternProperties"] = {{"^x-", true}};
  // A file that is only included needs no jobs.
  for (const char* key : {"jobs", "defaults", "include"}) schema["anyOf"].push_back({{"required", {key}}});
  schema["definitions"] = definitions;
  return schema.dump(2) + "\n";
}

std::string option_reference() {
  std::string page =
      "# Options\n\nThis page is the output of `normbake schema --markdown`. In a job file an option is a key such as\n"
      "`pixel_size: [2, 3]`; on the command line it is a flag such as `--pixel-size 2,3`. Named values ignore case.\n";
  page += shared_table("Inputs", Option::Group::input);
  page += shared_table("Tile sets", Option::Group::tiles);
  for (const KernelType& kernel : kernel_types()) {
    page += table_head(kernel.name);
    for (const Option& option : kernel.options) page += table_row(option);
  }
  return page + shared_table("Outputs", Option::Group::output);
}

}  // namespace normbake
