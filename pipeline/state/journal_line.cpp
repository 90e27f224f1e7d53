#include "pipeline/state/journal_line.h"

#include <fmt/core.h>

#include <charconv>

#include "pipeline/state/content_hash.h"

namespace normbake {
namespace {

constexpr std::string_view kVersionOne = "[1,";
constexpr size_t kChecksumLength = 8;

// The characters that JSON writes as a backslash and a letter, and those letters.
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
constexpr std::string_view kEscapeLetters = "\"\\bfnrt";

void add_quoted(std::string_view text, std::string& out) {
  out += '"';
  for (const char character : text) {
    const auto code = static_cast<unsigned char>(character);
    if (code >= ' ' && character != '"' && character != '\\') {
      out += character;
    } else if (const size_t index = kEscaped.find(character); index != std::string_view::npos) {
      out += {'\\', kEscapeLetters[index]};
    } else {
      out += fmt::format("\\u{:04x}", code);
    }
  }
  out += '"';
}

/// Reads just what `to_text` writes, which is several times quicker than a JSON library. Each function takes
/// something from the front, or returns false.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool literal(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  bool number(int64_t& out) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), out);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc();
  }

  bool quoted(std::string& out) {
    out.clear();
    if (!literal("\"")) return false;
    for (size_t quote = rest_.find('"'); quote != std::string_view::npos; quote = rest_.find('"')) {
      const std::string_view plain = rest_.substr(0, std::min(quote, rest_.substr(0, quote).find('\\')));
      out += plain;
      rest_.remove_prefix(plain.size());
      if (literal("\"")) return true;
      if (!escape(out)) return false;
    }
    return false;
  }

  bool list(std::vector<std::string>& out) {
    if (!literal("[")) return false;
    size_t count = 0;
    for (; !literal("]"); ++count) {
      if (count > 0 && !literal(",")) return false;
      if (count == out.size()) out.emplace_back();
      if (!quoted(out[count])) return false;
    }
    out.resize(count);
    return true;
  }

 private:
  bool escape(std::string& out) {
    if (literal("\\u00")) {
      const std::string_view digits = rest_.substr(0, 2);
      unsigned code = 0;
      const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
      out += static_cast<char>(code);
      return end - digits.data() == 2 && literal(digits);
    }
    if (!literal("\\") || rest_.empty()) return false;
    const size_t index = kEscapeLetters.find(rest_.front());
    if (index == std::string_view::npos) return false;
    out += kEscaped[index];
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::string JournalLine::to_text() const {
  std::string json = fmt::format("{}{},", kVersionOne, time);
  add_quoted(key, json);
  if (erased) {
    json += ",null]";
  } else {
    json += ",[";
    for (size_t i = 0; i < record.size(); ++i) {
      if (i > 0) json += ',';
      add_quoted(record[i], json);
    }
    json += "]]";
  }
  return fmt::format("{} {}\n", hash_text(json).substr(0, kChecksumLength), json);
}

bool JournalLine::parse(std::string_view text) {
  if (text.size() <= kChecksumLength) return false;
  const std::string_view json = text.substr(kChecksumLength + 1);
  if (!hash_text(json).starts_with(text.substr(0, kChecksumLength))) return false;
  Scanner scan(json);
  const bool has_key =
      scan.literal(kVersionOne) && scan.number(time) && scan.literal(",") && scan.quoted(key) && scan.literal(",");
  if (!has_key) return false;
  erased = scan.literal("null");
  if (erased) record.clear();
  return (erased || scan.list(record)) && scan.literal("]");
}

}  // namespace normbake
