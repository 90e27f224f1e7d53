#include "pipeline/formats/tiff/tiff_handle.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>

namespace normbake {
namespace {

int keep_first_error(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 512> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  if (auto& error = *static_cast<std::string*>(kept); error.empty()) error = text.data();
  return 1;
}

}  // namespace

/// `action` returns how many bytes it has moved. What it throws waits for `check`.
template <class Transfer>
tmsize_t TiffHandle::transfer(thandle_t handle, const Transfer& action) {
  auto& self = *static_cast<TiffHandle*>(handle);
  size_t count = 0;
  if (!self.file_error_.attempt([&] { count = action(self.file_, self.position_); })) return -1;
  self.position_ += count;
  return static_cast<tmsize_t>(count);
}

TiffHandle::TiffHandle(const File& file, const char* mode) : file_(file) {
  const auto read = [](thandle_t handle, void* data, tmsize_t size) {
    return transfer(handle, [&](const File& from, uint64_t offset) {
      return from.read_some(offset, {static_cast<std::byte*>(data), static_cast<size_t>(size)});
    });
  };
  const auto write = [](thandle_t handle, void* data, tmsize_t size) {
    return transfer(handle, [&](const File& to, uint64_t offset) {
      to.write(offset, {static_cast<const std::byte*>(data), static_cast<size_t>(size)});
      return static_cast<size_t>(size);
    });
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    auto& self = *static_cast<TiffHandle*>(handle);
    if (whence == SEEK_CUR) offset += self.position_;
    if (whence == SEEK_END) offset += self.file_.size();
    self.position_ = offset;
    return offset;
  };
  const auto size = [](thandle_t handle) -> toff_t { return static_cast<TiffHandle*>(handle)->file_.size(); };
  const auto close = [](thandle_t) { return 0; };
  // libjpeg only warns of corrupt data, and makes up the pixels.
  const auto on_warning = [](TIFF* tiff, void* kept, const char* module, const char* format, va_list arguments) {
    const bool is_from_libjpeg = module != nullptr && std::string_view(module) == "JPEGLib";
    if (is_from_libjpeg) keep_first_error(tiff, kept, module, format, arguments);
    return 1;
  };

  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_error, &library_error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, &library_error_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), static_cast<tmsize_t>(file.size() + (uint64_t{1} << 30U)));
  tiff_ = TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr, options.get());
  if (tiff_ == nullptr) check(false);
  library_error_.clear();  // about tags that libtiff could do without
}

TiffHandle::~TiffHandle() { TIFFClose(tiff_); }

void TiffHandle::check(bool succeeded) const {
  file_error_.rethrow();
  if (succeeded && library_error_.empty()) return;
  throw Error(file_.name(), "the TIFF is damaged or cut short (" + library_error_ + "); copy or export it again");
}

}  // namespace normbake
