#include "pipeline/read/side_files.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>

#include "pipeline/base/text.h"

namespace normbake {
namespace {

/// The names in a folder, sorted without regard to case. A name costs its letters and nine bytes.
class FolderListing {
 public:
  explicit FolderListing(const Path& folder) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      starts_.push_back(names_.size());
      names_ += entry->path().filename().native() + '\0';
    }
    complete_ = !error;
    names_.shrink_to_fit();
    std::ranges::sort(starts_, [&](size_t a, size_t b) {
      const int order = ::strcasecmp(name(a), name(b));
      return order != 0 ? order < 0 : std::string_view(name(a)) < name(b);
    });
  }

  /// False for a folder that may be entered but not listed.
  [[nodiscard]] bool is_complete() const { return complete_; }

  [[nodiscard]] std::vector<std::string> starting_with(const std::string& prefix) const {
    const auto order = [&](size_t start) { return ::strncasecmp(name(start), prefix.c_str(), prefix.size()); };
    std::vector<std::string> found;
    for (const size_t start : std::ranges::equal_range(starts_, 0, {}, order)) found.emplace_back(name(start));
    return found;
  }

 private:
  [[nodiscard]] const char* name(size_t start) const { return &names_[start]; }

  std::string names_;  ///< each ends in a zero
  std::vector<size_t> starts_;
  bool complete_ = false;
};

struct Listings {
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<const FolderListing>> by_folder;
};

Listings& listings() {
  static Listings all;
  return all;
}

std::shared_ptr<const FolderListing> listing_beside(const Path& image) {
  const Path folder = std::filesystem::absolute(image).parent_path();
  const std::lock_guard lock(listings().mutex);
  auto& listing = listings().by_folder[folder.native()];
  if (!listing) listing = std::make_shared<FolderListing>(folder);
  return listing;
}

/// What may follow an image's stem in the name of each kind of side file, in lower case, the preferred first.
struct Endings {
  using List = std::vector<std::string>;

  explicit Endings(const Path& image) {
    const std::string extension = lower_case(image.extension().string());
    aux_xml = {extension + ".aux.xml"};
    mask = {extension + ".msk"};
    overviews = {extension + ".ovr"};
    header = {extension + ".hdr", ".hdr"};
    if (extension.size() > 2) world = {{'.', extension[1], extension.back(), 'w'}, extension + "w"};
    world.emplace_back(".wld");
    world.push_back(extension + ".wld");
  }

  List aux_xml;
  List mask;
  List overviews;
  List header;
  List world;
  List tab{".tab"};
  List prj{".prj"};
};

/// Asks for each usual name, where the folder cannot be listed.
std::vector<std::string> probe_siblings(const Path& image) {
  const Endings endings(image);
  std::vector<std::string> names{image.filename().string()};
  for (const Endings::List& kind :
       {endings.aux_xml, endings.mask, endings.overviews, endings.header, endings.world, endings.tab, endings.prj}) {
    for (const std::string& ending : kind) {
      const std::string name = image.stem().string() + ending;
      if (std::error_code error; std::filesystem::exists(image.parent_path() / name, error)) names.push_back(name);
    }
  }
  return names;
}

std::optional<Path> find_sibling(const Path& image, const std::vector<Path>& siblings, const Endings::List& endings) {
  const size_t stem_length = image.stem().native().size();
  for (const std::string& ending : endings) {
    for (const Path& sibling : siblings) {
      if (lower_case(sibling.filename().native().substr(stem_length)) == ending) return sibling;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Path> siblings_of(const Path& image) {
  const std::string stem = image.stem().string();
  const auto listing = listing_beside(image);
  std::vector<std::string> names = listing->is_complete() ? listing->starting_with(stem + ".") : probe_siblings(image);
  std::ranges::stable_partition(names, [&](const std::string& name) { return name.starts_with(stem); });

  std::vector<Path> siblings;
  for (const std::string& name : names) {
    // Where both a.png and A.png exist, A.pgw belongs to the second alone.
    const std::string namesake = name.substr(0, stem.size()) + image.extension().string();
    const bool is_anothers = !name.starts_with(stem) && std::ranges::count(names, namesake) > 0 &&
                             std::ranges::count(names, image.filename().string()) > 0;
    if (!is_anothers) siblings.push_back(image.parent_path() / name);
  }
  return siblings;
}

void forget_folder_listings() {
  const std::lock_guard lock(listings().mutex);
  listings().by_folder.clear();
}

SideFiles SideFiles::of(const Path& image) {
  const std::vector<Path> siblings = siblings_of(image);
  const Endings endings(image);
  return {.aux_xml = find_sibling(image, siblings, endings.aux_xml),
          .mask = find_sibling(image, siblings, endings.mask),
          .tab = find_sibling(image, siblings, endings.tab),
          .world = find_sibling(image, siblings, endings.world),
          .prj = find_sibling(image, siblings, endings.prj)};
}

std::vector<Path> SideFiles::all() const {
  std::vector<Path> files;
  for (const std::optional<Path>& file : {aux_xml, mask, world, prj, tab}) {
    if (file) files.push_back(*file);
  }
  return files;
}

std::optional<RawHeader> raw_header_of(const Path& image) {
  const std::optional<Path> header = find_sibling(image, siblings_of(image), Endings(image).header);
  if (!header || *header == image) return std::nullopt;
  // A Radiance picture has the same extension.
  const std::string text = lower_case(File::for_reading(*header).read_text(4096));
  if (text.starts_with("envi")) return RawHeader{*header, "ENVI"};
  if (text.find("ncols") != std::string::npos) return RawHeader{*header, "EHdr"};
  return std::nullopt;
}

std::vector<Path> side_files_of(const Path& image) {
  std::vector<Path> files = SideFiles::of(image).all();
  if (const auto overviews = find_sibling(image, siblings_of(image), Endings(image).overviews))
    files.push_back(*overviews);
  if (const auto header = raw_header_of(image)) files.push_back(header->path);
  return files;
}

bool is_side_file(const Path& path) {
  constexpr std::array kExtensions{".xml", ".msk", ".ovr", ".wld", ".prj", ".tab", ".stx"};
  constexpr std::array kPictures{".png", ".tif",  ".tiff", ".jpg", ".jpeg", ".bmp", ".tga", ".webp",
                                 ".exr", ".pgm",  ".ppm",  ".pnm", ".pbm",  ".pfm", ".psd", ".hdr",
                                 ".dds", ".ktx2", ".raw",  ".r8",  ".r16",  ".r32", ".bil"};
  const std::string extension = lower_case(path.extension().string());
  if (std::ranges::count(kExtensions, extension) > 0) return true;
  return extension.ends_with('w') && std::ranges::any_of(kPictures, [&](const char* picture) {
           return std::ranges::count(Endings(std::string("image") + picture).world, extension) > 0;
         });
}

}  // namespace normbake
