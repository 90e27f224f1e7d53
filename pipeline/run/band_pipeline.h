#pragma once

#include <functional>
#include <span>

#include "pipeline/formats/encoder.h"
#include "pipeline/platform/cancel.h"

namespace normbake {

/// An output being written. It must not move, since its encoder refers to the rest.
struct OpenOutput {
  OpenOutput(const Path& path, OutputLayout planned);

  OutputLayout layout;
  OutputFile file;
  std::unique_ptr<Encoder> encoder;
};

/// One pass over an image in bands.
struct BandPass {
  Size size;
  int band_rows = 0;
  int slots = 1;  ///< bands in flight, each with buffers of its own
  /// Makes the rows [y, y + rows). It is called from many threads at once.
  std::function<void(int y, int rows, const RowSink& sink)> produce;
  /// Called in order, once a band is written.
  std::function<void(int rows)> on_written;
  Cancel cancel;
  PageCache page_cache = PageCache::release;
};

/// Produces, encodes and compresses bands in parallel, appends them in order, and finishes the encoders.
void run_band_pass(const BandPass& pass, std::span<const std::unique_ptr<OpenOutput>> outputs);

/// Follows from the image and the kernel alone, so that files do not depend on threads or memory.
[[nodiscard]] int band_rows_for(int width, int halo_rows);

/// Enough to keep every thread of the current arena busy while a slow band holds up the ordered stage.
[[nodiscard]] int slots_for(int height, int band_rows);

}  // namespace normbake
