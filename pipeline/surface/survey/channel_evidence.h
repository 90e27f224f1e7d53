#pragma once

#include "pipeline/surface/survey/sampler.h"

namespace normbake {

/// What a sample shows of the channels of files that are laid out like `model`. Values are scaled to 0..1.
class ChannelEvidence {
 public:
  struct Channel {
    int index;
    ValueRange range;
    ValueRange visible;  ///< where alpha is not 0
    double bends = 0;    ///< the sum of the squares of its second differences
  };

  /// Two 8-bit channels, which may be the high and the low byte of one number.
  struct BytePair {
    int high;
    int low;
    double bend_products = 0;  ///< the sum of the products of their second differences
    double wraps = 0;          ///< of the low byte, where the high one moves by one the other way
  };

  /// Sums over the pixels that differ from their left neighbour, with R, G and B as a vector in -1..1.
  struct Vectors {
    double count = 0;
    double x = 0;
    double y = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    double exactly_unit = 0;  ///< as near as 8 bits allow
    double nearly_unit = 0;   ///< and facing the viewer
    double in_disc = 0;       ///< X and Y leave room for a Z
  };

  struct Transparency {
    double clear = 0;  ///< counts of pixels
    double partial = 0;
    double opaque = 0;
    double unlike_colour = 0;    ///< where alpha is not the first channel's value
    bool hides_heights = false;  ///< under alpha 0 lies more than black or white
  };

  /// `count_bends`: whether to gather what tells packed heights.
  ChannelEvidence(const ImageFile& model, bool count_bends);

  /// Returns whether anything varied in the patch.
  bool add(const Patch& patch);

  [[nodiscard]] const Channel* find(int index) const;
  /// Whether the low byte takes up exactly what rounding the high byte leaves over.
  [[nodiscard]] bool carries(const BytePair& pair) const;
  /// Whether neighbours are unrelated, as they are in the lowest byte of steep heights.
  [[nodiscard]] bool is_noise(const Channel& channel) const;

  std::vector<Channel> channels;  ///< without a mask
  std::vector<BytePair> byte_pairs;
  Vectors vectors;
  Transparency transparency;

 private:
  using Planes = std::vector<std::vector<double>>;  ///< by channel index

  void add_alpha(const Planes& planes, double weight);
  void add_vectors(const Planes& planes, Size size);
  void add_bends(const Planes& planes, Size size);

  const ImageFile& model_;
  int alpha_;
  std::array<int, 3> rgb_;
  double bend_count_ = 0;
};

}  // namespace normbake
