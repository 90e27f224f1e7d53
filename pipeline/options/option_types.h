#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "core/pack/vector_format.h"
#include "normbake/stencil.h"
#include "pipeline/formats/read_settings.h"
#include "pipeline/options/value.h"
#include "pipeline/text/names.h"

namespace normbake {

/// What an option accepts, for people and for editors.
struct Syntax {
  std::string accepts;
  std::string schema;  ///< JSON
  std::vector<std::string> words;
};

/// "'edge' cannot be 'tile'; it takes ...; did you mean 'wrap'?", where `shown` is "'edge'".
[[nodiscard]] std::string describe_misfit(const std::string& shown, const std::string& given, const Syntax& syntax);

struct Amplitude {
  double number = 1;
  bool percent = false;
  bool is_tilt = false;  ///< the number is the mean tilt in degrees that the normals shall have
};

/// A parsed value, and the one spelling that stands for all of its spellings.
template <class T>
struct Parsed {
  T value;
  std::string canonical;
};

/// `parse` is strict. It returns nothing for what does not fit the syntax, or throws if it can say more.
template <class T>
struct OptionType {
  Syntax syntax;
  std::function<std::optional<Parsed<T>>(const Value&)> parse;
};

/// The items of a list, or of text with commas. Throws for "1,5" in a file where one number might be meant.
[[nodiscard]] std::vector<std::string> items_of(const Value& value, bool one_number_fits = false);
[[nodiscard]] Syntax choice_syntax(const std::vector<std::string>& words);
[[nodiscard]] Syntax one_or_more(const Syntax& one, size_t count, std::string_view meaning);

[[nodiscard]] OptionType<bool> boolean_type();
[[nodiscard]] OptionType<int> integer_type(int least, int most);
[[nodiscard]] OptionType<double> number_type(double least, double most);
[[nodiscard]] inline OptionType<double> length_type() { return number_type(1e-12, 1e12); }
[[nodiscard]] OptionType<std::string> channel_type();
[[nodiscard]] OptionType<Size> size_type();
[[nodiscard]] OptionType<Amplitude> amplitude_type();
[[nodiscard]] OptionType<Amplitude> tilt_type();
[[nodiscard]] OptionType<Nodata> nodata_type();
[[nodiscard]] OptionType<Swizzle> swizzle_type();
[[nodiscard]] OptionType<std::array<double, 2>> point_type();
[[nodiscard]] OptionType<std::vector<DetailLevel>> blur_type();
[[nodiscard]] OptionType<std::vector<DetailLevel>> detail_type();

template <class T>
[[nodiscard]] OptionType<T> choice_type(const Names<T>& names) {
  return {choice_syntax(names.words()), [names](const Value& value) -> std::optional<Parsed<T>> {
            const std::optional<T> choice = value.kind == Value::Kind::scalar ? names.find(value.text) : std::nullopt;
            if (!choice) return std::nullopt;
            return Parsed<T>{*choice, names.of(*choice)};
          }};
}

template <class T>
[[nodiscard]] OptionType<T> choices(std::vector<std::pair<std::string, T>> entries) {
  return choice_type(Names<T>{std::move(entries)});
}

/// `kCount` values, or one that stands for all.
template <size_t kCount, class T>
[[nodiscard]] OptionType<std::array<T, kCount>> each_axis(const OptionType<T>& one, std::string_view meaning) {
  using Result = Parsed<std::array<T, kCount>>;
  return {one_or_more(one.syntax, kCount, meaning), [one](const Value& value) -> std::optional<Result> {
            const std::vector<std::string> items = items_of(value, one.syntax.words.empty());
            if (items.size() != 1 && items.size() != kCount) return std::nullopt;
            Result result{};
            for (size_t k = 0; k < kCount; ++k) {
              const auto parsed = one.parse(*Value::scalar(items[k % items.size()]));
              if (!parsed) return std::nullopt;
              result.value[k] = parsed->value;
              result.canonical += parsed->canonical + ",";
            }
            return result;
          }};
}

}  // namespace normbake
