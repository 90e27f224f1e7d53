#pragma once

#include "pipeline/inspect/normal_map.h"
#include "pipeline/inspect/value_pass.h"

namespace normbake {

/// What an image is taken to hold.
struct Meaning {
  enum class Kind {
    recorded,  ///< what its record says
    normals,
    grey,
    colors,
    picture,  ///< that `preview` or `compare` drew
  };

  Kind kind = Kind::normals;
  std::optional<OutputRecord> record;

  /// From the header alone, so that any image of colours counts as normals.
  [[nodiscard]] static Meaning of(const ImageFile& file);
  /// Whether it has at least X and Y of a vector.
  [[nodiscard]] bool has_vectors() const;
  /// "normal", "x,y,roughness" or "grey values".
  [[nodiscard]] std::string to_text() const;
};

/// Any image, ours or not, as vectors, single values or both.
class MapFile {
 public:
  MapFile(Raster raster, Meaning meaning, Cancel cancel);
  /// It looks at the pixels of an unrecorded image of colours until one is not grey.
  [[nodiscard]] static MapFile open(const Path& path, const InspectOptions& options);

  [[nodiscard]] const std::string& path() const { return raster_.file->path; }
  [[nodiscard]] const Raster& raster() const { return raster_; }
  [[nodiscard]] const Meaning& meaning() const { return meaning_; }

  /// Null if it has none.
  [[nodiscard]] const NormalMap* vectors() const { return vectors_.get(); }
  /// Those of a packed list include its axes.
  [[nodiscard]] ValueSet values() const;
  /// What `vectors` leaves of them.
  [[nodiscard]] ValueSet values_beside_vectors() const;
  [[nodiscard]] std::vector<ValueChannel> alpha_and_mask() const;

 private:
  Raster raster_;
  Meaning meaning_;
  std::unique_ptr<NormalMap> vectors_;
  std::unique_ptr<BlockCache> cache_;
};

}  // namespace normbake
