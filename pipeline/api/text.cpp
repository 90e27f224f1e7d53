#include "normbake/text.h"

#include "pipeline/job/advice.h"
#include "pipeline/options/option_types.h"

namespace normbake {
namespace {

template <class T>
T read_as(const OptionType<T>& type, const std::string& name, const std::string& text) {
  const std::optional<Parsed<T>> parsed = type.parse(*Value::scalar(text));
  if (!parsed) throw Error(describe_misfit(name, text, type.syntax));
  return parsed->value;
}

}  // namespace

std::optional<bool> to_boolean(std::string_view text) {
  const std::optional<Parsed<bool>> parsed = boolean_type().parse(*Value::scalar(std::string(text)));
  return parsed ? std::optional(parsed->value) : std::nullopt;
}

int read_integer(const std::string& name, const std::string& text, int least, int most) {
  return read_as(integer_type(least, most), name, text);
}

double read_number(const std::string& name, const std::string& text, double least, double most) {
  return read_as(number_type(least, most), name, text);
}

std::string read_word(const std::string& name, const std::string& text, const std::vector<std::string>& words) {
  Names<std::string> names;
  for (const std::string& word : words) names.entries.emplace_back(word, word);
  return read_as(choice_type(names), name, text);
}

std::string advice_on_name(std::string_view name, std::span<const KnownName> known) {
  return advise_on(name, known).text;
}

}  // namespace normbake
