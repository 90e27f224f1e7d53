#include "pipeline/formats/image_file.h"

#include <algorithm>

#include "pipeline/platform/paths.h"
#include "pipeline/platform/stamp.h"

namespace normbake {

Rect ImageFile::blocks_in(const Rect& area) const {
  const int column = area.x / block.width;
  const int row = area.y / block.height;
  return {column, row, divide_up(area.right(), block.width) - column, divide_up(area.bottom(), block.height) - row};
}

Rect ImageFile::block_area(int column, int row) const {
  return Rect{column * block.width, row * block.height, block.width, block.height}.clipped(Rect::of(layout.size));
}

ImageFile ImageFile::at(const Path& path) { return {.path = path, .stamps = Stamp::of(path).digest}; }

void ImageFile::add_side_file(const Path& file) {
  const auto plain = [](const Path& any) { return absolute_path(any).lexically_normal(); };
  if (plain(file) == plain(path) || std::ranges::count(side_files, plain(file), plain) > 0) return;
  side_files.push_back(file);
  stamps += Stamp::of(file).digest;
}

bool ImageFile::has_changed() const {
  uint64_t now = Stamp::of(path).digest;
  for (const std::string& file : side_files) now += Stamp::of(file).digest;
  return now != stamps;
}

void ImageFile::visit_images(const Rect& area, const std::function<void(const ImageFile&)>& visit) const {
  visit(*this);
  for (const ImagePart& part : parts) {
    if (!part.area.clipped(area).empty()) part.image->visit_images(Rect::of(part.image->layout.size), visit);
  }
}

}  // namespace normbake
