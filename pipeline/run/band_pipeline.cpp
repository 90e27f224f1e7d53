#include "pipeline/run/band_pipeline.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

#include "pipeline/formats/formats.h"

namespace normbake {
namespace {

/// A band in flight. The pass owns the slots, because a failing pipeline leaks its tokens.
struct Slot {
  int y = 0;
  int rows = 0;
  std::vector<std::unique_ptr<Compressor>> compressors;  ///< by output
  std::vector<Chunks> chunks;
  SumRows halved;  ///< the band at half its width, on its way to the mip levels
  SumRows scratch;
  std::vector<MipBand> mip_bands;
};

class BandPipeline {
 public:
  BandPipeline(const BandPass& pass, std::span<const std::unique_ptr<OpenOutput>> outputs)
      : pass_(pass), outputs_(outputs) {
    if (std::ranges::any_of(outputs, [](const auto& output) { return output->layout.levels > 1; })) {
      mips_ = std::make_unique<MipChain>(pass.size, pass.band_rows);
    }
  }

  void run() {
    constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
    constexpr auto kParallel = tbb::filter_mode::parallel;
    const auto stage = [this](tbb::filter_mode mode, void (BandPipeline::*step)(Slot&)) {
      return tbb::make_filter<Slot*, Slot*>(mode, [this, step](Slot* slot) {
        (this->*step)(*slot);
        return slot;
      });
    };
    auto front =
        tbb::make_filter<void, Slot*>(kInOrder, [this](tbb::flow_control& control) { return next_band(control); }) &
        stage(kParallel, &BandPipeline::encode);
    if (mips_) front = front & stage(kInOrder, &BandPipeline::reduce) & stage(kParallel, &BandPipeline::encode_mips);
    const auto write_back = tbb::make_filter<Slot*, void>(kParallel, [this](Slot* /*free again*/) {
      for (const auto& output : outputs_) output->file.start_writeback(pass_.page_cache);
    });
    tbb::parallel_pipeline(pass_.slots, front & stage(kInOrder, &BandPipeline::append) & write_back);
    // A pipeline that is cancelled from outside returns as if it had finished.
    if (rows_written_ != pass_.size.height) throw Error("cancelled");
    for (const auto& output : outputs_) output->encoder->finish();
  }

 private:
  Slot* next_band(tbb::flow_control& control) {
    if (next_row_ == pass_.size.height) {
      control.stop();
      return nullptr;
    }
    const std::lock_guard lock(mutex_);
    if (free_.empty()) free_.push_back(&slots_.emplace_back());
    Slot* slot = free_.back();  // the one used last is the likeliest to be in cache
    free_.pop_back();
    slot->y = next_row_;
    slot->rows = std::min(pass_.band_rows, pass_.size.height - next_row_);
    next_row_ += slot->rows;
    return slot;
  }

  void encode(Slot& slot) {
    pass_.cancel.check();
    slot.chunks.resize(outputs_.size());
    for (size_t i = slot.compressors.size(); i < outputs_.size(); ++i)
      slot.compressors.push_back(outputs_[i]->encoder->make_compressor());
    if (mips_ && slot.halved.empty()) {
      slot.halved = SumRows(mip_size(pass_.size, 1).width, std::min(pass_.band_rows, pass_.size.height));
      slot.scratch = SumRows(pass_.size.width, 1);
    }
    pass_.produce(slot.y, slot.rows, [&](int y, const NormalRow& row) {
      pass_.cancel.check();
      add_row(slot, 0, y, row);
      if (mips_) slot.halved.store_halved(y - slot.y, row, slot.scratch);
    });
  }

  void add_row(Slot& slot, int level, int y, const NormalRow& row) {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (level < outputs_[i]->layout.levels) slot.compressors[i]->add_row(level, y, row, slot.chunks[i]);
    }
  }

  void reduce(Slot& slot) {
    for (int row = 0; row < slot.rows; ++row) mips_->push(slot.halved, row, slot.mip_bands);
  }

  void encode_mips(Slot& slot) {
    for (const MipBand& band : slot.mip_bands) {
      for (int row = 0; row < band.rows; ++row)
        add_row(slot, band.level, band.first_row + row, band.sums.normalise(row));
    }
    slot.mip_bands.clear();
  }

  void append(Slot& slot) {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      outputs_[i]->encoder->append(slot.chunks[i]);
      slot.chunks[i].clear();
    }
    rows_written_ += slot.rows;
    if (pass_.on_written) pass_.on_written(slot.rows);
    const std::lock_guard lock(mutex_);
    free_.push_back(&slot);
  }

  const BandPass& pass_;
  std::span<const std::unique_ptr<OpenOutput>> outputs_;
  std::unique_ptr<MipChain> mips_;
  std::mutex mutex_;
  std::deque<Slot> slots_;
  std::vector<Slot*> free_;
  int next_row_ = 0;
  int rows_written_ = 0;
};

}  // namespace

OpenOutput::OpenOutput(const Path& path, OutputLayout planned)
    : layout(std::move(planned)), file(path), encoder(format_of(path).make_encoder(file, layout)) {}

void run_band_pass(const BandPass& pass, std::span<const std::unique_ptr<OpenOutput>> outputs) {
  BandPipeline(pass, outputs).run();
}

int band_rows_for(int width, int halo_rows) {
  const int by_width = std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>((1 << 18) / width))),
                                  width > 32768 ? 32 : 64, 256);
  // Every band reads its halo again, so a wide one calls for higher bands.
  return std::max(by_width, std::min(256, static_cast<int>(std::bit_ceil(static_cast<unsigned>(2 * halo_rows)))));
}

int slots_for(int height, int band_rows) {
  const int threads = tbb::this_task_arena::max_concurrency();
  return std::min(divide_up(height, band_rows), threads == 1 ? 1 : threads + 2 + threads / 4);
}

}  // namespace normbake
