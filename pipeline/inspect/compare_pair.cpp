#include "pipeline/inspect/compare_pair.h"

#include <fmt/core.h>

#include <set>

#include "pipeline/formats/mip_levels.h"
#include "pipeline/inspect/check.h"
#include "pipeline/inspect/compare.h"
#include "pipeline/inspect/map_file.h"

namespace normbake {
namespace {

using Kind = Meaning::Kind;

/// An image without a record is read like its counterpart, if it can be.
void read_like(const MapFile& model, MapFile& file, Cancel cancel) {
  if (file.meaning().record || file.meaning().kind == Kind::picture) return;
  const ImageFile& one = *model.raster().file;
  const ImageFile& other = *file.raster().file;
  const bool is_stored_alike = one.layout.type == other.layout.type && count_colors(one) == count_colors(other);
  const bool is_told_by_model = model.meaning().record || model.meaning().kind == Kind::picture;
  if (model.vectors() != nullptr && file.vectors() == nullptr) {
    file = MapFile(file.raster(), {Kind::normals}, cancel);
  } else if (model.vectors() == nullptr && is_told_by_model && is_stored_alike) {
    file = MapFile(file.raster(), model.meaning(), cancel);
  }
}

bool lie_alike(const std::optional<Georeference>& a, const std::optional<Georeference>& b, Size size) {
  if (!a || !b) return !a && !b;
  const double tolerance = 1e-4 * std::hypot(a->transform[1], a->transform[4]);  // of a pixel
  const auto is_near = [&](int column, int row) {
    return std::hypot(a->x_at(column, row) - b->x_at(column, row), a->y_at(column, row) - b->y_at(column, row)) <=
           tolerance;
  };
  return a->crs.definition == b->crs.definition && is_near(0, 0) && is_near(size.width, 0) && is_near(0, size.height);
}

std::string names_of(const std::vector<ValueChannel>& channels) {
  if (channels.empty()) return "no alpha or mask";
  return channels.size() == 1 ? channels[0].name : channels[0].name + " and " + channels[1].name;
}

MapFile at_level(const MapFile& base, ImageFile level, Cancel cancel) {
  return {Raster::of(std::move(level), {}), base.meaning(), cancel};
}

class PairComparer {
 public:
  PairComparer(const CompareRequest& request, bool is_in_folders, const InspectOptions& options, FileComparison& result)
      : request_(request),
        is_in_folders_(is_in_folders),
        is_strict_(request.strict || is_in_folders),
        options_(options),
        result_(result),
        first_(MapFile::open(result.first, options)),
        second_(MapFile::open(result.path, options)) {}

  void run() {
    settle_meanings();
    result_.status = FileComparison::Status::different;
    if (is_strict_) compare_headers();
    require_one_size(first_.path(), first_.raster().size, second_.path(), second_.raster().size);
    require_like_contents();
    result_.status = FileComparison::Status::failed;  // until all pixels are read
    compare_level(first_, second_, 0);
    if (is_strict_) compare_mips();
    judge();
  }

 private:
  void settle_meanings() {
    read_like(first_, second_, options_.cancel);
    read_like(second_, first_, options_.cancel);
    // A folder may hold any picture, in which the angles between colours would say little.
    const bool are_assumed = first_.meaning().kind == Kind::normals && second_.meaning().kind == Kind::normals;
    if (is_in_folders_ && are_assumed && !check_map(*first_.vectors(), options_).is_normal_map) {
      for (MapFile* file : {&first_, &second_}) *file = MapFile(file->raster(), {Kind::colors}, options_.cancel);
    }
  }

  void add_mismatch(const std::string& what) {
    result_.problems.push_back(fmt::format("{} differs from {}{}", second_.path(), first_.path(), what));
  }

  void compare_headers() {
    const std::optional<OutputRecord>& a = first_.meaning().record;
    const std::optional<OutputRecord>& b = second_.meaning().record;
    if (a && b && a->to_text() != b->to_text())
      add_mismatch(fmt::format(": it records '{}', not '{}'", b->to_text(), a->to_text()));
    if (!lie_alike(first_.raster().georeference(), second_.raster().georeference(), first_.raster().size))
      add_mismatch(" in its georeferencing");
    if (!have_like_masks()) {
      add_mismatch(fmt::format(": it has {}, instead of {}", names_of(second_.alpha_and_mask()),
                               names_of(first_.alpha_and_mask())));
    }
  }

  [[nodiscard]] bool have_like_masks() const {
    return names_of(first_.alpha_and_mask()) == names_of(second_.alpha_and_mask());
  }

  [[nodiscard]] bool have_like_values() const {
    if (first_.meaning().record && second_.meaning().record)
      return first_.meaning().to_text() == second_.meaning().to_text();
    return first_.values().channels.size() == second_.values().channels.size();
  }

  void require_like_contents() const {
    const bool has_vectors = first_.vectors() != nullptr;
    if (has_vectors == (second_.vectors() != nullptr) && (has_vectors || have_like_values())) return;
    throw Error(second_.path(), fmt::format("holds {}, but {} holds {}; compare maps of one kind",
                                            second_.meaning().to_text(), first_.path(), first_.meaning().to_text()));
  }

  void compare_level(const MapFile& first, const MapFile& second, int level) {
    const std::optional<Path> picture = level == 0 ? request_.picture : std::nullopt;
    std::vector<Comparison> found;
    if (first.vectors() != nullptr) {
      std::optional<HeatPicture> heat;
      if (picture) heat = {*picture, {white_for(request_.limits.angle, DifferencePicture().white_angle)}};
      found.push_back(compare_maps(*first.vectors(), *second.vectors(), heat, options_));
      if (first.meaning().record && first.meaning().record->content.is_vector())
        found[0].name = first.meaning().to_text();
    }

    ValueSet a = first.values_beside_vectors();
    ValueSet b = second.values_beside_vectors();
    if (!have_like_values()) a.channels = b.channels = {};
    if (is_strict_ && have_like_masks()) {
      std::ranges::move(first.alpha_and_mask(), std::back_inserter(a.channels));
      std::ranges::move(second.alpha_and_mask(), std::back_inserter(b.channels));
    }
    if (!first.meaning().record && second.meaning().record) std::swap(a, b);  // for the names and units
    const std::vector<Comparison> of_values = compare_values(a, b, std::nullopt, options_);
    if (picture && found.empty()) (void)compare_values(a, b, heat_picture(*picture, of_values), options_);
    found.insert(found.end(), of_values.begin(), of_values.end());

    for (Comparison& comparison : found) comparison.level = level;
    result_.comparisons.insert(result_.comparisons.end(), found.begin(), found.end());
  }

  void compare_mips() {
    std::vector<ImageFile> a = mip_levels_of(*first_.raster().file);
    std::vector<ImageFile> b = mip_levels_of(*second_.raster().file);
    if (a.size() != b.size()) add_mismatch(fmt::format(": it has {} mip levels, not {}", b.size(), a.size()));
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
      const int level = static_cast<int>(i) + 1;
      if (a[i].layout.size != b[i].layout.size) return add_mismatch(fmt::format(" in the size of mip level {}", level));
      compare_level(at_level(first_, std::move(a[i]), options_.cancel),
                    at_level(second_, std::move(b[i]), options_.cancel), level);
    }
  }

  [[nodiscard]] static double white_for(std::optional<double> limit, double otherwise) {
    return limit && *limit > 0 ? *limit : otherwise;
  }

  [[nodiscard]] HeatPicture heat_picture(const Path& path, const std::vector<Comparison>& comparisons) const {
    HeatPicture picture{path};
    for (const Comparison& comparison : comparisons)
      picture.whites.push_back(white_for(limit_of_largest(comparison), comparison.largest));
    return picture;
  }

  [[nodiscard]] std::optional<double> limit_of_largest(const Comparison& comparison) const {
    return comparison.unit == kDegrees ? request_.limits.angle : request_.limits.difference;
  }

  /// A number of degrees would let any difference of values from 0 to 1 pass.
  [[nodiscard]] std::optional<double> limit_of_mean(const Comparison& comparison) const {
    const bool is_in_degrees =
        is_in_folders_ || std::ranges::count(result_.comparisons, kDegrees, &Comparison::unit) > 0;
    return !is_in_degrees || comparison.unit == kDegrees ? request_.limits.mean : std::nullopt;
  }

  /// What follows "differs from" if the limits are exceeded.
  [[nodiscard]] std::optional<std::string> excess_of(const Comparison& comparison) const {
    const std::optional<double> most_mean = limit_of_mean(comparison);
    const std::optional<double> most = limit_of_largest(comparison);
    const std::string largest = format_quantity(comparison.largest, comparison.unit);
    if (comparison.lone_voids > 0) return fmt::format("at {} pixels that are void in only one", comparison.lone_voids);
    if (most && comparison.largest > *most) return fmt::format("by {}, which is more than {}", largest, *most);
    if (most_mean && comparison.mean > *most_mean) {
      return fmt::format("by {} on average, which is more than {}", format_quantity(comparison.mean, comparison.unit),
                         *most_mean);
    }
    if (most || most_mean || comparison.largest == 0) return std::nullopt;
    return fmt::format("by {}; {} allows for that", largest,
                       comparison.unit == kDegrees ? "--max-angle" : "--max-difference");
  }

  /// Only the first level at which a quantity fails is told.
  void judge() {
    const Limits& limits = request_.limits;
    const bool has_limits = is_strict_ || limits.angle || limits.difference || limits.mean;
    bool are_equal = true;
    std::set<std::string> told;
    for (const Comparison& comparison : result_.comparisons) {
      are_equal &= comparison.largest == 0 && comparison.lone_voids == 0;
      const std::optional<std::string> excess = has_limits ? excess_of(comparison) : std::nullopt;
      if (!excess || !told.insert(comparison.name).second) continue;
      std::string where = comparison.name == "normal" ? "" : " in " + comparison.name;
      if (comparison.level > 0) where += fmt::format(" at mip level {}", comparison.level);
      add_mismatch(where + " " + *excess);
    }
    if (!is_strict_ && result_.comparisons[0].records_differ)
      result_.warnings.emplace_back(
          "warning: the maps record different conventions or axes, and are compared as stored");

    using enum FileComparison::Status;
    result_.status = are_equal ? equal : within_limits;
    if (!result_.problems.empty()) result_.status = different;
  }

  const CompareRequest& request_;
  bool is_in_folders_;
  bool is_strict_;
  const InspectOptions& options_;
  FileComparison& result_;
  MapFile first_;
  MapFile second_;
};

}  // namespace

void compare_pair(const CompareRequest& request, bool is_in_folders, const InspectOptions& options,
                  FileComparison& result) {
  PairComparer(request, is_in_folders, options, result).run();
}

}  // namespace normbake
