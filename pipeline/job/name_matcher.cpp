#include "pipeline/job/name_matcher.h"

#include <fnmatch.h>

#include <algorithm>

#include "pipeline/text/text.h"

namespace normbake {
namespace {

bool starts_with_index(std::string_view text) {
  return text.starts_with("{x}") || text.starts_with("{y}") || text.starts_with("{z}");
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// `p` is a position in the pattern, and `n` one in the name.
class NameMatcher {
 public:
  /// With `ways`, it adds each match to them and looks on.
  NameMatcher(std::string_view pattern, std::string_view name, const NameRules& rules, Fields& fields,
              std::vector<Fields>* ways = nullptr)
      : pattern_(pattern),
        name_(name),
        rules_(rules),
        fields_(fields),
        ways_(ways),
        caseless_from_(rules.exact_case ? pattern.rfind('.') : 0) {}

  bool match(size_t p, size_t n) {
    for (; p < pattern_.size() && !has_any_length(p); ++p, ++n) {
      if (n == name_.size() || !match_letter(p, n)) return false;
    }
    if (p == pattern_.size()) return n == name_.size() && accept();
    if (!is_first_try(p, n)) return false;
    if (pattern_[p] == '*') return match(p + 1, n) || (n < name_.size() && match(p, n + 1));
    const std::string_view capture = capture_at(p);
    return capture.empty() ? match_index(p, n) : match_capture(capture, p + capture.size(), n);
  }

 private:
  [[nodiscard]] std::string_view capture_at(size_t p) const {
    for (const std::string& capture : rules_.captures) {
      if (pattern_.substr(p).starts_with(capture)) return capture;
    }
    return {};
  }

  [[nodiscard]] bool has_any_length(size_t p) const {
    if (pattern_[p] != '{') return pattern_[p] == '*';
    return starts_with_index(pattern_.substr(p)) || !capture_at(p).empty();
  }

  [[nodiscard]] bool follows_wildcard(size_t p) const {
    const std::string_view before = pattern_.substr(0, p);
    const auto ends_it = [&](const std::string& capture) { return before.ends_with(capture); };
    return before.ends_with('*') || std::ranges::any_of(rules_.captures, ends_it);
  }

  /// In UTF-8.
  [[nodiscard]] bool is_inside_character(size_t n) const {
    return n < name_.size() && (static_cast<unsigned char>(name_[n]) & 0xc0U) == 0x80U;
  }

  bool accept() {
    if (ways_ != nullptr) ways_->push_back(fields_);
    return ways_ == nullptr;
  }

  /// Remembering where it has failed keeps a pattern of many stars from taking for ever.
  bool is_first_try(size_t p, size_t n) {
    const size_t columns = name_.size() + 1;
    tried_.resize(pattern_.size() * columns);
    if (tried_[p * columns + n]) return false;
    tried_[p * columns + n] = true;
    return true;
  }

  /// Moves `p` and `n` to the last byte of what it matched.
  bool match_letter(size_t& p, size_t& n) const {
    const bool caseless = p >= caseless_from_;
    if (pattern_[p] == '?') {
      while (is_inside_character(n + 1)) ++n;
      return true;
    }
    if (const size_t end = rules_.classes && pattern_[p] == '[' ? pattern_.find(']', p + 2) : std::string_view::npos;
        end != std::string_view::npos) {
      const std::string set(pattern_.substr(p, end + 1 - p));
      p = end;
      return ::fnmatch(set.c_str(), std::string(1, name_[n]).c_str(), caseless ? FNM_CASEFOLD : 0) == 0;
    }
    if (pattern_[p] == name_[n]) return true;
    return caseless && lower_case(pattern_.substr(p, 1)) == lower_case(name_.substr(n, 1));
  }

  bool match_index(size_t p, size_t n) {
    const bool after_wildcard = follows_wildcard(p);
    if (after_wildcard && n > 0 && is_digit(name_[n - 1])) return false;  // it must not eat an index's first digits
    const size_t digits = n + (!after_wildcard && name_.substr(n).starts_with('-') ? 1 : 0);
    size_t end = digits;
    while (end < name_.size() && is_digit(name_[end])) ++end;
    constexpr size_t kMaxDigits = 15;
    if (end == digits || end - digits > kMaxDigits) return false;
    const std::string text(name_.substr(n, end - n));
    const std::string_view axis = pattern_.substr(p + 1, 1);
    const bool is_new = !fields_.has(axis);
    if (is_new) fields_.set(axis, text);
    if (to_number(fields_.text_of(axis)) == to_number(text) && match(p + 3, end)) return true;
    if (is_new) fields_.erase(axis);
    return false;
  }

  /// The pattern goes on at `next`.
  bool match_capture(std::string_view capture, size_t next, size_t n) {
    if (const std::optional<std::string_view> known = fields_.find(capture)) {
      const size_t length = known->size();
      return lower_case(name_.substr(n, length)) == lower_case(*known) && match(next, n + length);
    }
    const bool is_repeated = std::ranges::count(rules_.repeated, capture) > 0;
    for (size_t end = name_.size() + 1; end-- > n;) {
      if (is_inside_character(end)) continue;
      fields_.set(capture, name_.substr(n, end - n));
      // What failed with one text may match with another.
      if (is_repeated) tried_.resize(next * (name_.size() + 1));
      if (match(next, end)) return true;
    }
    fields_.erase(capture);
    return false;
  }

  std::string_view pattern_;
  std::string_view name_;
  const NameRules& rules_;
  Fields& fields_;
  std::vector<Fields>* ways_;
  size_t caseless_from_;
  std::vector<bool> tried_;
};

}  // namespace

bool match_name(std::string_view pattern, std::string_view name, const NameRules& rules, Fields& fields) {
  return NameMatcher(pattern, name, rules, fields).match(0, 0);
}

std::vector<Fields> ways_to_match(std::string_view pattern, std::string_view name, const NameRules& rules,
                                  Fields fields) {
  std::vector<Fields> ways;
  if (NameMatcher(pattern, name, rules, fields, rules.repeated.empty() ? nullptr : &ways).match(0, 0))
    ways.push_back(std::move(fields));
  return ways;
}

}  // namespace normbake
