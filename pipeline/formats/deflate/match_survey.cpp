// Only every kStep-th position is remembered, and only a few sites are looked up, each at kStep positions in a row.
// So a long match that covers a site is found at any distance, and a short one if its bytes recur often.
#include "pipeline/formats/deflate/match_survey.h"

#include <array>
#include <bit>

#include "pipeline/formats/deflate/sampling.h"

namespace normbake {
namespace {

constexpr size_t kWindow = 32 << 10;
/// A prime, so that every byte of a pixel has its turn.
constexpr size_t kStep = 37;
constexpr size_t kLongestMeasured = 128;
/// The bytes that a site may read.
constexpr size_t kSiteLength = kStep + kLongestMeasured;
constexpr size_t kFewestSites = 128;
/// A length and a distance with their extra bits.
constexpr float kBitsPerMatch = 22;
constexpr int kShortestMatch = 4;
/// ISA-L also takes matches that cost more than they save. The survey finds nearly all of those, as they are made of
/// the commonest bytes, but as few as one in `kStep` of the others.
constexpr double kWeightOfLosses = 1.0 / kStep;
/// A literal takes a whole bit at least. Near that floor, matches gain more than the survey sees.
constexpr double kNearlyOneBit = 1.7;
/// Dearer bytes with many losing matches are noise mixed with something plainer, such as the exponents of floats.
/// Matches gain there by keeping the two apart.
constexpr double kMostlyNoise = 4;

/// Within 0.06, and unlike `std::log2` the same on every machine: a float's bits rise like its logarithm.
float rough_log2(float value) {
  constexpr float kMantissaSteps = 1 << 23;
  return static_cast<float>(std::bit_cast<int32_t>(value) - std::bit_cast<int32_t>(1.0F)) / kMantissaSteps;
}

class Survey {
 public:
  explicit Survey(ByteSpan in) : in_(in) {
    const Histogram histogram = sample_histogram(in, 1536);
    const float log_total = rough_log2(static_cast<float>(histogram.total));
    int64_t sum = 0;
    for (size_t value = 0; value < sixteenths_.size(); ++value) {
      const float bits = log_total - rough_log2(static_cast<float>(std::max(histogram.counts[value], 1U)));
      sixteenths_[value] = static_cast<int>(16 * std::max(bits, 1.0F));
      sum += int64_t{histogram.counts[value]} * sixteenths_[value];
    }
    bits_per_byte_ = static_cast<double>(sum) / static_cast<double>(16 * histogram.total);
    if (bits_per_byte_ > kNearlyOneBit && bits_per_byte_ < kMostlyNoise) weight_of_losses_ = kWeightOfLosses;
    // Shorter matches would not pay, and would hide the longer ones.
    const int key_bytes = std::clamp(static_cast<int>(kBitsPerMatch / bits_per_byte_) + 1, kShortestMatch, 8);
    key_shift_ = 8 * (8 - key_bytes);
  }

  /// As literals.
  [[nodiscard]] double bits_per_byte() const { return bits_per_byte_; }

  /// The bits that the first match at `site` saves for each of its bytes. Sites come in rising order.
  double saving_at(size_t site) {
    size_t next = std::max(remembered_, site - std::min(site, kWindow));
    for (; next < site; next += kStep) last_seen_[slot(next)] = static_cast<uint32_t>(next);
    remembered_ = next;

    for (size_t here = site; here < site + kStep; ++here) {
      const size_t earlier = last_seen_[slot(here)];
      if (key(earlier) == key(here) && earlier < here && here - earlier <= kWindow) return saving_of(earlier, here);
    }
    return 0;
  }

 private:
  static constexpr unsigned kSlotBits = 12;

  [[nodiscard]] uint64_t key(size_t position) const {
    uint64_t bytes = 0;
    std::memcpy(&bytes, &in_[position], sizeof bytes);
    return bytes << key_shift_;
  }

  [[nodiscard]] size_t slot(size_t position) const { return key(position) * 0x9e3779b97f4a7c15U >> (64 - kSlotBits); }

  [[nodiscard]] double saving_of(size_t earlier, size_t here) const {
    size_t length = 0;
    int sixteenths = 0;
    for (; length < kLongestMeasured && in_[earlier + length] == in_[here + length]; ++length) {
      sixteenths += sixteenths_[static_cast<size_t>(in_[here + length])];
    }
    const double saving = (sixteenths / 16.0 - kBitsPerMatch) / static_cast<double>(length);
    return saving > 0 ? saving : weight_of_losses_ * saving;
  }

  ByteSpan in_;
  std::array<int, 256> sixteenths_{};  ///< what each byte costs as a literal, in sixteenths of a bit
  double bits_per_byte_ = 0;
  double weight_of_losses_ = 0;
  unsigned key_shift_ = 0;
  std::array<uint32_t, 1U << kSlotBits> last_seen_{};
  size_t remembered_ = 0;  ///< the next position to go into `last_seen_`
};

}  // namespace

bool matches_pay(ByteSpan in, double least_saving) {
  if (in.size() < kFewestSites * kSiteLength) return true;
  // A smaller saving is seen at fewer of the sites.
  const size_t sites = std::clamp(static_cast<size_t>(1 / least_saving), kFewestSites, in.size() / kSiteLength);
  const size_t cell_size = in.size() / sites;
  Survey survey(in);
  const double enough = least_saving * survey.bits_per_byte() * static_cast<double>(sites);
  constexpr double kWorstLoss = kWeightOfLosses * kBitsPerMatch / kShortestMatch;
  double saving = 0;
  for (size_t site = 0; site < sites; ++site) {
    saving += survey.saving_at(sample_start(site, cell_size, kSiteLength));
    if (saving > enough + kWorstLoss * static_cast<double>(sites - site)) return true;
  }
  return saving > enough;
}

}  // namespace normbake
