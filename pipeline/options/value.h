#pragma once

#include <memory>
#include <string>
#include <vector>

#include "normbake/error.h"
#include "pipeline/text/text.h"

namespace normbake {

/// A piece of a job as the user typed it, in a file or as a flag. YAML aliases share their pieces.
struct Value {
  enum class Kind { empty, scalar, list, map };
  using Ptr = std::shared_ptr<const Value>;

  struct Entry {
    std::string key;
    Place place;  ///< of the key
    Ptr value;
    bool merged = false;  ///< from another map, by `<<`
    bool is_flag = false;

    /// For messages: "'pixel_size'", or "--pixel-size".
    [[nodiscard]] std::string shown_key() const { return is_flag ? flag_for(key) : "'" + key + "'"; }
  };

  Kind kind = Kind::empty;
  Place place;  ///< has no line for a flag
  std::string text;
  std::vector<Ptr> items;
  std::vector<Entry> entries;
  std::vector<Error> faults;  ///< of a whole document: keys that were passed over, such as repeated ones

  [[nodiscard]] static Ptr scalar(std::string text, Place place = {}) {
    return std::make_shared<Value>(Value{Kind::scalar, std::move(place), std::move(text)});
  }
};

}  // namespace normbake
