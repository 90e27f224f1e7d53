#include "pipeline/formats/gdal/hdf5_files.h"

#include <hdf5.h>

#include "pipeline/formats/gdal/gdal_dataset.h"

namespace normbake {
namespace {

std::recursive_mutex hdf5_mutex;

bool is_stored_elsewhere(hid_t dataset) {
  const hid_t properties = H5Dget_create_plist(dataset);
  const bool elsewhere = H5Pget_external_count(properties) != 0 || H5Pget_layout(properties) == H5D_VIRTUAL;
  H5Pclose(properties);
  return elsewhere;
}

/// Ends the visit with 1 at the first link that leads out of the file, and keeps its name.
herr_t find_foreign_link(hid_t group, const char* name, const H5L_info_t* link, void* found) {
  bool is_foreign = link->type != H5L_TYPE_HARD && link->type != H5L_TYPE_SOFT;
  if (link->type == H5L_TYPE_HARD) {
    const hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    if (object < 0) return -1;
    is_foreign = H5Iget_type(object) == H5I_DATASET && is_stored_elsewhere(object);
    H5Oclose(object);
  }
  if (is_foreign) *static_cast<std::string*>(found) = name;
  return is_foreign ? 1 : 0;
}

}  // namespace

Hdf5Turn::Hdf5Turn() : lock_(hdf5_mutex) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Turn::~Hdf5Turn() {
  H5Eclear2(H5E_DEFAULT);
  H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
}

void vet_hdf5(const Path& path) {
  if (File::for_reading(path).read_text(3) == "CDF") return;
  const Hdf5Turn turn;
  std::string foreign;
  const hid_t file = H5Fopen(local_name(path).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const herr_t result = file < 0 ? -1 : H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, find_foreign_link, &foreign);
  if (file >= 0) H5Fclose(file);
  if (result < 0) throw Error(path, "is damaged, cut short or being written; copy it again");
  if (result > 0) {
    throw Error(path, "its '" + foreign +
                          "' lies in another file; if you trust that, convert it: gdal_translate IN heights.tif");
  }
}

}  // namespace normbake
