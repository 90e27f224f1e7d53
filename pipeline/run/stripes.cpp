#include "pipeline/run/stripes.h"

#include <tbb/concurrent_queue.h>
#include <tbb/parallel_pipeline.h>

#include <cstring>

#include "pipeline/plan/branches.h"
#include "pipeline/plan/own_outputs.h"
#include "pipeline/run/bake_plan.h"

namespace normbake {
namespace {

constexpr int kCoarsestLevel = StripedFile::kStripeLevels - 1;

// The tags of a piece's sections. The list and the bytes of the nth `Chunks` have 2n and 2n + 1. Sums have their first
// row, added to this:
constexpr uint64_t kFirstTagOfSums = uint64_t{1} << 32U;

/// A `Chunks::Chunk` without padding.
using StoredChunk = std::array<uint64_t, 5>;

/// Stands for the file's encoder, and keeps what that would get in a piece.
class PieceEncoder final : public Encoder {
 public:
  PieceEncoder(const Path& path, const OutputLayout& layout, PieceWriter& piece)
      : nowhere_(path, unused_), real_(writer_for(path).make_encoder(nowhere_, layout)), piece_(piece) {}

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override { return real_->make_compressor(); }

  void append(const Chunks& chunks) override {
    std::vector<StoredChunk> list;
    list.reserve(chunks.list.size());
    for (const Chunks::Chunk& chunk : chunks.list) {
      list.push_back({static_cast<uint64_t>(chunk.level), static_cast<uint64_t>(chunk.x),
                      static_cast<uint64_t>(chunk.y), chunk.begin, chunk.end});
    }
    if (list.empty()) return;
    piece_.add(0, next_tag_++, std::as_bytes(std::span(list)));
    piece_.add(0, next_tag_++, chunks.bytes.view());
  }

  void finish() override {}

 private:
  Bytes unused_;
  OutputFile nowhere_;
  std::unique_ptr<Encoder> real_;
  PieceWriter& piece_;
  uint64_t next_tag_ = 0;
};

/// `sections` are those of a list and its bytes.
void read_chunks(const Piece& piece, std::span<const PieceSection> sections, Chunks& chunks) {
  chunks.clear();
  piece.read(sections[0], chunks.bytes);
  std::vector<StoredChunk> list(chunks.bytes.size() / sizeof(StoredChunk));
  std::memcpy(list.data(), chunks.bytes.data(), list.size() * sizeof(StoredChunk));
  for (const auto& [level, x, y, begin, end] : list) {
    chunks.list.push_back({.level = static_cast<int>(level),
                           .x = static_cast<int>(x),
                           .y = static_cast<int>(y),
                           .begin = begin,
                           .end = end});
  }
  chunks.bytes.resize(0);
  piece.read(sections[1], chunks.bytes);
}

/// Keeps a band at half its width, which is how the next level takes it.
void keep_sums(const MipBand& band, PieceWriter& piece) {
  const int width = std::max(1, band.sums.width() / 2);
  const Rows<float> halved(width, 1);
  Bytes stored;
  for (int row = 0; row < band.rows; ++row) {
    for (int k = 0; k < band.sums.sums_per_pixel(); ++k) {
      halve_row(band.sums.sums(row, k), band.sums.width(), halved[0]);
      stored.append(std::as_bytes(std::span(halved[0], width)));
    }
  }
  piece.add(0, kFirstTagOfSums + band.first_row, stored.view());
}

/// Makes and compresses the levels above those of the stripes, from the sums that they have kept.
class CoarseLevels {
 public:
  CoarseLevels(const OutputLayout& layout, const Encoder& encoder)
      : layout_(layout),
        carried_(branches_of(std::array{&layout}, layout.size)[0].carried),
        reduction_{.source = mip_size(layout.size, kCoarsestLevel)},
        chain_(carried_, reduction_, layout.band_rows),
        row_(carried_, reduction_.first_width(), 1),
        maps_(layout.maps, row_.width()),
        compressor_(encoder.make_compressor()) {}

  /// Takes what `keep_sums` stored, from top to bottom.
  void add(ByteSpan stored, Chunks& out) {
    const size_t bytes = row_.width() * sizeof(float);
    std::vector<MipBand> bands;
    while (!stored.empty()) {
      for (int k = 0; k < row_.sums_per_pixel(); ++k, stored = stored.subspan(bytes))
        std::memcpy(row_.sums(0, k), stored.data(), bytes);
      chain_.push(row_, 0, bands);
    }
    const Planes wanted = layout_.planes();
    for (const MipBand& band : bands) {
      for (int y = 0; y < band.rows; ++y) {
        PlaneRow row = band.sums.resolve(y);
        maps_.provide(wanted, row);
        compressor_->add_row(kCoarsestLevel + band.level, band.first_row + y, row, out);
      }
    }
  }

 private:
  const OutputLayout& layout_;
  Planes carried_;
  Reduction reduction_;
  MipChain chain_;
  SumRows row_;
  MapMaker maps_;
  std::unique_ptr<Compressor> compressor_;
};

/// Feeds the file's encoder from the pieces. It reads and writes on all cores.
class Join {
 public:
  Join(const StripedFile& file, const BandOutput& output, int slots, const PartContext& context)
      : file_(file), output_(output), context_(context), slots_(slots) {
    if (output.layout.levels > 1) coarse_.emplace(output.layout, output.encoder);
  }

  void run() {
    for (uint32_t part = 0; part < file_.join(); ++part) copy(context_.open_piece(part));
    context_.cancel.check();
    output_.encoder.finish();
  }

 private:
  struct Slot {
    std::span<const PieceSection> sections;  ///< two of chunks, or one of sums
    Bytes sums;
    Chunks chunks;
    HeldWrites writes;
  };

  void copy(const Piece& piece) {
    std::span<const PieceSection> rest = piece.sections();
    tbb::concurrent_queue<Slot*> idle;
    for (Slot& slot : slots_) idle.push(&slot);
    const auto take = [&](tbb::flow_control& control) -> Slot* {
      context_.cancel.check();
      Slot* slot = nullptr;
      if (rest.empty() || !idle.try_pop(slot)) {
        control.stop();
        return nullptr;
      }
      slot->sections = rest.first(rest[0].tag < kFirstTagOfSums ? 2 : 1);
      rest = rest.subspan(slot->sections.size());
      return slot;
    };
    const auto read = [&](Slot* slot) {
      slot->sums.resize(0);
      slot->chunks.clear();
      if (slot->sections.size() == 2) {
        read_chunks(piece, slot->sections, slot->chunks);
      } else {
        piece.read(slot->sections[0], slot->sums);
      }
      return slot;
    };
    const auto place = [&](Slot* slot) {
      if (coarse_) coarse_->add(slot->sums.view(), slot->chunks);
      output_.place(slot->chunks, slot->writes);
      return slot;
    };
    const auto write = [&](Slot* slot) {
      output_.file->carry_out(slot->writes);
      output_.file->start_writeback();
      idle.push(slot);
    };
    constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
    constexpr auto kParallel = tbb::filter_mode::parallel;
    tbb::parallel_pipeline(slots_.size(), tbb::make_filter<void, Slot*>(kInOrder, take) &
                                              tbb::make_filter<Slot*, Slot*>(kParallel, read) &
                                              tbb::make_filter<Slot*, Slot*>(kInOrder, place) &
                                              tbb::make_filter<Slot*, void>(kParallel, write));
    if (!rest.empty())
      throw Error("cancelled");  // a pipeline that is cancelled from outside returns as if it had finished
  }

  const StripedFile& file_;
  BandOutput output_;
  const PartContext& context_;
  std::vector<Slot> slots_;
  std::optional<CoarseLevels> coarse_;
};

class StripeWork final : public PartWork {
 public:
  StripeWork(const StripedFile& file, uint32_t part) : file_(file), part_(part) {}

  /// The join holds as many bands of chunks as a bake does, and less of all else.
  MemoryPlan memory(uint64_t budget) override {
    plan_.emplace(file_.scene(), Rect::of(file_.scene().surface().size()), file_.targets(), budget);
    return plan_->memory();
  }

  void run(const PartContext& context) override {
    if (part_ == file_.join()) {
      join(plan_.value(), context);
    } else {
      bake(plan_.value(), context);
    }
  }

 private:
  void bake(const BakePlan& plan, const PartContext& context) const {
    PieceWriter& piece = context.outputs.piece();
    const Rect area = file_.stripe(part_);
    BandPass pass = plan.sole_pass(context.cancel);
    pass.stripe = {.area = area, .levels = StripedFile::kStripeLevels, .on_coarsest = [&](const MipBand& band) {
                     keep_sums(band, piece);
                   }};
    pass.on_written = [&](int rows) {
      context.on_progress(static_cast<double>(rows) / file_.areas_of(part_)[0].height);
    };
    PieceEncoder encoder(file_.targets()[0].path, plan.sole_layout(), piece);
    run_band_pass(pass, std::array{BandOutput{.layout = plan.sole_layout(), .encoder = encoder}});
  }

  void join(const BakePlan& plan, const PartContext& context) const {
    const Path& path = file_.targets()[0].path;
    OutputFile& file = context.outputs.add_large(0, path, is_made_by_normbake);
    const std::unique_ptr<Encoder> encoder = writer_for(path).make_encoder(file, plan.sole_layout());
    Join(file_, {.layout = plan.sole_layout(), .encoder = *encoder, .file = &file}, plan.memory().slots, context).run();
  }

  const StripedFile& file_;
  uint32_t part_;
  std::optional<BakePlan> plan_;
};

}  // namespace

std::unique_ptr<PartWork> plan_stripe_work(const StripedFile& file, uint32_t part) {
  return std::make_unique<StripeWork>(file, part);
}

}  // namespace normbake
