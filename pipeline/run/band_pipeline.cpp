#include "pipeline/run/band_pipeline.h"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "pipeline/formats/formats.h"

namespace normbake {
namespace {

/// A band in flight. The pass owns the slots, because a failing pipeline leaks its tokens.
struct Slot {
  explicit Slot(const BandPass& pass) : maps(pass.maps, pass.size.width) {}

  int y = 0;
  int rows = 0;
  MapMaker maps;
  std::vector<std::unique_ptr<Compressor>> compressors;  ///< by output
  std::vector<Chunks> chunks;
  std::vector<HeldWrites> writes;
  SumRows halved;  ///< the band at half its width, on its way to the mip levels
  SumRows scratch;
  std::vector<MipBand> mip_bands;
};

class BandPipeline {
 public:
  BandPipeline(const BandPass& pass, std::span<const BandOutput> outputs) : pass_(pass), outputs_(outputs) {
    for (const BandOutput& output : outputs) {
      wanted_.push_back(output.layout.packing.planes());
      include_mip_planes(output.layout, mip_planes_);
    }
    if (!mip_planes_.empty()) mips_ = std::make_unique<MipChain>(mip_planes_, pass.size, pass.band_rows);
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
    const auto back = tbb::make_filter<Slot*, void>(kParallel, [this](Slot* slot) { write(*slot); });
    tbb::parallel_pipeline(pass_.slots, front & stage(kInOrder, &BandPipeline::place) & back);
    // A pipeline that is cancelled from outside returns as if it had finished.
    if (rows_written_ != pass_.size.height) throw Error("cancelled");
    for (const BandOutput& output : outputs_) output.encoder.finish();
  }

 private:
  Slot* next_band(tbb::flow_control& control) {
    if (next_row_ == pass_.size.height) {
      control.stop();
      return nullptr;
    }
    const std::lock_guard lock(mutex_);
    if (free_.empty()) free_.push_back(&slots_.emplace_back(pass_));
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
    slot.writes.resize(outputs_.size());
    for (size_t i = slot.compressors.size(); i < outputs_.size(); ++i)
      slot.compressors.push_back(outputs_[i].encoder.make_compressor());
    if (mips_ && slot.halved.empty()) {
      slot.halved = SumRows(mip_planes_, mip_size(pass_.size, 1).width, std::min(pass_.band_rows, pass_.size.height));
      slot.scratch = SumRows(mip_planes_, pass_.size.width, 1);
    }
    pass_.produce(slot.y, slot.rows, [&](int y, const PlaneRow& produced) {
      pass_.cancel.check();
      PlaneRow row = produced;
      add_row(slot, 0, y, row);
      if (!mips_) return;
      slot.maps.provide(mip_planes_, row);
      slot.halved.store_halved(y - slot.y, row, slot.scratch);
    });
  }

  /// Adds to `row` the maps that the outputs want.
  void add_row(Slot& slot, int level, int y, PlaneRow& row) {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (level >= outputs_[i].layout.levels) continue;
      slot.maps.provide(wanted_[i], row);
      slot.compressors[i]->add_row(level, y, row, slot.chunks[i]);
    }
  }

  void reduce(Slot& slot) {
    for (int row = 0; row < slot.rows; ++row) mips_->push(slot.halved, row, slot.mip_bands);
  }

  void encode_mips(Slot& slot) {
    for (const MipBand& band : slot.mip_bands) {
      for (int y = 0; y < band.rows; ++y) {
        PlaneRow row = band.sums.resolve(y);
        add_row(slot, band.level, band.first_row + y, row);
      }
    }
    slot.mip_bands.clear();
  }

  void place(Slot& slot) {
    for (size_t i = 0; i < outputs_.size(); ++i) outputs_[i].place(slot.chunks[i], slot.writes[i]);
    rows_written_ += slot.rows;
    if (pass_.on_written) pass_.on_written(slot.rows);
  }

  void write(Slot& slot) {
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (OutputFile* file = outputs_[i].file) {
        file->carry_out(slot.writes[i]);
        file->start_writeback();
      }
      slot.chunks[i].clear();
    }
    const std::lock_guard lock(mutex_);
    free_.push_back(&slot);
  }

  const BandPass& pass_;
  std::span<const BandOutput> outputs_;
  std::vector<Planes> wanted_;  ///< by output
  Planes mip_planes_;
  std::unique_ptr<MipChain> mips_;
  std::mutex mutex_;
  std::deque<Slot> slots_;
  std::vector<Slot*> free_;
  int next_row_ = 0;
  int rows_written_ = 0;
};

}  // namespace

void BandOutput::place(const Chunks& chunks, HeldWrites& held) const {
  if (file == nullptr) return encoder.append(chunks);
  held.start(chunks.bytes.view());
  file->hold_writes(held, [&] { encoder.append(chunks); });
}

OpenOutput::OpenOutput(const Path& path, OutputLayout planned, Hashing hashing)
    : layout(std::move(planned)), file(path), hash(file.file()) {
  if (hashing == Hashing::on) file.watch([this](uint64_t offset, ByteSpan bytes) { hash.add(offset, bytes); });
  encoder = writer_for(path).make_encoder(file, layout);
}

void run_band_pass(const BandPass& pass, std::span<const BandOutput> outputs) { BandPipeline(pass, outputs).run(); }

}  // namespace normbake
