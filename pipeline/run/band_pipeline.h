#pragma once

#include <functional>
#include <span>

#include "pipeline/formats/encoder.h"
#include "pipeline/platform/cancel.h"
#include "pipeline/state/content_hash.h"

namespace normbake {

/// Where a pass sends its rows.
struct BandOutput {
  const OutputLayout& layout;
  Encoder& encoder;
  OutputFile* file = nullptr;  ///< what the encoder writes to, if that is a file

  /// The ordered step: gives the chunks their places in the file. They must last until `held` is carried out.
  void place(const Chunks& chunks, HeldWrites& held) const;
};

enum class Hashing { off, on };

/// An output file being written. It must not move, since its encoder refers to the rest.
struct OpenOutput {
  OpenOutput(const Path& path, OutputLayout planned, Hashing hashing = Hashing::off);

  [[nodiscard]] BandOutput band_output() { return {.layout = layout, .encoder = *encoder, .file = &file}; }

  OutputLayout layout;
  OutputFile file;
  RunningHash hash;
  std::unique_ptr<Encoder> encoder;
};

/// Some rows of an image with one output, for a pass that leaves the other rows to others.
struct Stripe {
  Rect area;   ///< whole bands of the last of its levels
  int levels;  ///< the finest so many are made
  /// Gets each band of the last of them, unless that is the output's last. Any thread may call it.
  std::function<void(const MipBand&)> on_coarsest;
};

/// One pass over an image in bands.
struct BandPass {
  Size size;
  int band_rows = 0;  ///< a multiple of each output's
  int slots = 1;      ///< bands in flight, each with buffers of its own
  /// Makes the rows [y, y + rows). It is called from many threads at once.
  std::function<void(int y, int rows, const PlaneSink& sink)> produce;
  /// Called in order, once a band has its place in the outputs.
  std::function<void(int rows)> on_written;
  Cancel cancel;
  std::optional<Stripe> stripe;
};

/// Produces, compresses and writes bands in parallel, and finishes the encoders. Only their places are found in order.
void run_band_pass(const BandPass& pass, std::span<const BandOutput> outputs);

}  // namespace normbake
