#include "pipeline/read/gdal_decoder.h"

#include <cpl_minixml.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <array>
#include <cmath>
#include <fstream>

#include "pipeline/base/gdal_scope.h"
#include "pipeline/base/text.h"
#include "pipeline/read/image_file.h"
#include "pipeline/read/side_files.h"

namespace normbake {
namespace {

/// An absolute path cannot be taken for a driver's connection string, and one behind "/." not for a virtual file.
std::string local_name(const Path& path) {
  const std::string name = std::filesystem::absolute(path).string();
  return name.starts_with("/vsi") ? "/." + name : name;
}

GDALDatasetUniquePtr open_dataset(const Path& path, const char* driver, GdalScope& scope) {
  const std::array<const char*, 2> drivers{driver, nullptr};
  const bool gzipped = std::string_view(driver) == "SRTMHGT" && lower_case(path.extension().string()) == ".gz";
  const std::string name = (gzipped ? "/vsigzip/" : "") + local_name(path);
  GDALDatasetUniquePtr dataset(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers.data()));
  if (!dataset && std::string_view(driver) == "SRTMHGT") {
    throw Error(
        path,
        "is cut short, or no SRTM tile: one is named for its corner, as in N46E007.hgt, and has 1201 or 3601 samples a "
        "side; restore its name, or copy it again");
  }
  if (!dataset || dataset->GetRasterCount() == 0) scope.check(false, path);
  scope.clear();
  return dataset;
}

Crs read_crs(const OGRSpatialReference* reference) {
  if (reference == nullptr || reference->IsEmpty()) return {};
  Crs crs{.kind = Crs::Kind::local, .name = reference->GetName() != nullptr ? reference->GetName() : "unnamed"};
  char* wkt = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
  reference->exportToWkt(&wkt, options.data());
  if (wkt != nullptr) crs.definition = wkt;
  CPLFree(wkt);
  const bool geographic = reference->IsGeographic() != 0;
  crs.unit = geographic ? reference->GetAngularUnits() : reference->GetLinearUnits();
  if (OGRAxisOrientation direction = OAO_Up; reference->IsVertical() != 0) {
    reference->GetAxis("VERT_CS", 0, &direction);
    crs.vertical_unit = reference->GetTargetLinearUnits("VERT_CS") * (direction == OAO_Down ? -1 : 1);
  }
  if (!geographic && reference->IsProjected() == 0) return crs;

  crs.semi_major = reference->GetSemiMajor();
  crs.eccentricity_squared = reference->GetSquaredEccentricity();
  const bool web = crs.definition.find("Pseudo Mercator") != std::string::npos;
  crs.kind = geographic ? Crs::Kind::geographic : web ? Crs::Kind::web_mercator : Crs::Kind::projected;
  return crs;
}

/// GDAL itself looks for a `.prj` only beside an ASCII grid.
Crs read_prj_file(const Path& image) {
  for (const Path& side : side_files_of(image)) {
    if (lower_case(side.extension().string()) != ".prj") continue;
    CPLStringList lines(CSLLoad2(local_name(side).c_str(), 1000, 100'000, nullptr));
    if (OGRSpatialReference crs; crs.importFromESRI(lines.List()) == OGRERR_NONE) return read_crs(&crs);
    throw Error(side, "holds no CRS that GDAL understands; correct or remove it");
  }
  return {};
}

/// Without PROJ's database GDAL only warns, and takes feet for metres.
void require_crs_database(const Path& path) {
  static const bool is_usable = OGRSpatialReference().importFromEPSG(4326) == OGRERR_NONE;
  if (is_usable) return;
  throw Error(path,
              "its CRS cannot be looked up, as PROJ's database proj.db is missing or of another version; unset "
              "PROJ_DATA and PROJ_LIB, or point them to the folder that has it");
}

void read_geography(const Path& path, GDALDataset& dataset, Metadata& metadata) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  metadata.scaling = {band.GetScale(), band.GetOffset()};
  metadata.unit = band.GetUnitType();
  int declared = 0;
  if (const double nodata = band.GetNoDataValue(&declared); declared != 0) metadata.nodata = nodata;
  if (Georeference place; dataset.GetGeoTransform(place.transform.data()) == CE_None) {
    require_crs_database(path);
    place.crs = read_crs(dataset.GetSpatialRef());
    if (place.crs.kind == Crs::Kind::unknown) place.crs = read_prj_file(path);
    const bool placeholder =
        place.transform == std::array<double, 6>{0, 1, 0, 0, 0, 1} && place.crs.kind == Crs::Kind::unknown;
    if (!placeholder) metadata.georeference = place;
  }
}

class GdalDecoder final : public Decoder {
 public:
  GdalDecoder(const Path& path, const char* driver) : path_(path), driver_(driver) {
    GdalScope scope;
    dataset_ = open_dataset(path, driver, scope);
    GDALRasterBand& band = *dataset_->GetRasterBand(1);
    bands_ = dataset_->GetRasterCount();
    masked_ = band.GetMaskFlags() == GMF_PER_DATASET;
    layout_ = {checked_size(path, dataset_->GetRasterXSize(), dataset_->GetRasterYSize()), read_type(band),
               bands_ + (masked_ ? 1 : 0)};
    band.GetBlockSize(&stored_block_.width, &stored_block_.height);
    // A VRT's own blocks are small and unrelated to those of its sources, which each would decode again.
    layout_.block = driver_ == "VRT" ? Size{2048, 512} : checked_size(path, stored_block_.width, stored_block_.height);
    const std::string extension = lower_case(path.extension().string());
    layout_.forward_only = driver_ == "AAIGrid" || extension == ".gz" || extension == ".zip";
    layout_.decoder_bytes = 2 * layout_.block.pixels() * layout_.pixel_bytes();
  }

  GdalDecoder(const GdalDecoder&) = delete;
  GdalDecoder& operator=(const GdalDecoder&) = delete;
  ~GdalDecoder() override {
    const GdalScope scope;
    dataset_.reset();
  }

  [[nodiscard]] Metadata metadata() const override {
    const GdalScope scope;
    Metadata metadata{.format = dataset_->GetDriver()->GetMetadataItem(GDAL_DMD_LONGNAME)};
    for (GDALRasterBand* band : dataset_->GetBands()) metadata.channel_names.push_back(channel_name(*band));
    if (masked_) {
      metadata.mask_channel = bands_;
      metadata.channel_names.emplace_back("mask");
    }
    if (const char* bits = dataset_->GetRasterBand(1)->GetMetadataItem("NBITS", "IMAGE_STRUCTURE");
        bits != nullptr && is_unsigned(layout_.type)) {
      metadata.max_value = std::exp2(to_number(bits).value_or(8)) - 1;
    }
    metadata.min_is_white = dataset_->GetMetadataItem("MINISWHITE", "IMAGE_STRUCTURE") != nullptr;
    if (const char* text = dataset_->GetMetadataItem("TIFFTAG_IMAGEDESCRIPTION")) metadata.description = text;
    read_geography(path_, *dataset_, metadata);
    if (driver_ == "VRT") complete_vrt(metadata);
    return metadata;
  }

  void read(const Rect& area, std::byte* out) override {
    const GdalScope scope;
    GDALRasterBand& band = *dataset_->GetRasterBand(1);
    if (driver_ == "AAIGrid" && area.y == 0) check_ascii_grid();
    const auto pixel = static_cast<GSpacing>(layout_.pixel_bytes());
    const GSpacing line = pixel * area.width;
    if (layout_.channels == 1 && layout_.block == stored_block_ && band.GetRasterDataType() == type_ &&
        area.width == stored_block_.width && area.height % stored_block_.height == 0) {
      // Whole blocks need not pass through GDAL's cache.
      for (int y = 0; y < area.height; y += stored_block_.height) {
        scope.check(band.ReadBlock(area.x / area.width, (area.y + y) / stored_block_.height, out + y * line) == CE_None,
                    path_);
      }
      return;
    }
    const GSpacing sample = sample_bytes(layout_.type);
    scope.check(dataset_->RasterIO(GF_Read, area.x, area.y, area.width, area.height, out, area.width, area.height,
                                   type_, bands_, nullptr, pixel, line, sample, nullptr) == CE_None,
                path_);
    if (!masked_) return;
    scope.check(band.GetMaskBand()->RasterIO(GF_Read, area.x, area.y, area.width, area.height, out + bands_ * sample,
                                             area.width, area.height, type_, pixel, line, nullptr) == CE_None,
                path_);
  }

 private:
  void complete_vrt(Metadata& metadata) const {
    if (dataset_->GetRasterBand(1)->GetColorTable() != nullptr && !metadata.georeference) {
      throw Error(path_, "it would give a palette's indices, not its colours; make it with gdal_translate -expand rgb");
    }
    // gdalbuildvrt drops its sources' unit. It still holds unless the VRT converts their values.
    const CPLStringList files(dataset_->GetFileList());
    const std::string text = lower_case(File::for_reading(path_).read_text(1 << 16));
    if (!metadata.unit.empty() || files.size() < 2 || text.find("<scaleratio") != std::string::npos) return;
    metadata.unit = open_image(files[1]).metadata.unit;
  }

  /// GDAL takes a word among an ASCII grid's numbers for 0.
  void check_ascii_grid() const {
    std::ifstream text(path_);
    std::string word;
    while (std::isalpha((text >> std::ws).peek()) != 0) std::getline(text, word);  // the header
    while (text >> word) {
      const bool is_number = word.find_first_not_of("0123456789+-.,eE\x1a") == std::string::npos;
      if (!is_number && lower_case(word) != "nan" && word != "null")
        throw Error(path_, "'" + word + "' is not a number; correct it");
    }
  }

  SampleType read_type(GDALRasterBand& band) {
    using enum SampleType;
    type_ = band.GetRasterDataType();
    if (GDALDataTypeIsComplex(type_) != 0) throw Error(path_, "complex samples are no heights; convert them to float");
    const bool is_signed =
        GDALDataTypeIsSigned(type_) != 0 || band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE") != nullptr;
    const int bytes = GDALGetDataTypeSizeBytes(type_);
    if (type_ == GDT_Float32) return f32;
    if (GDALDataTypeIsInteger(type_) != 0 && bytes < 8) {
      return bytes == 1 ? (is_signed ? i8 : u8) : bytes == 2 ? (is_signed ? i16 : u16) : (is_signed ? i32 : u32);
    }
    type_ = GDT_Float64;
    return f64;
  }

  [[nodiscard]] static std::string channel_name(GDALRasterBand& band) {
    const GDALColorInterp color = band.GetColorInterpretation();
    if (color >= GCI_RedBand && color <= GCI_AlphaBand) return {"RGBA"[color - GCI_RedBand]};
    return *band.GetDescription() != '\0' ? band.GetDescription() : "band" + std::to_string(band.GetBand());
  }

  Path path_;
  std::string driver_;
  GDALDatasetUniquePtr dataset_;
  GDALDataType type_ = GDT_Unknown;
  Size stored_block_;
  int bands_ = 0;
  bool masked_ = false;
};

/// Refuses the VRT features that reach beyond local files or run code. GDAL ignores the case of names.
void check_vrt_node(const Path& path, const CPLXMLNode& node, std::vector<Path>& sources) {
  const std::string name = lower_case(node.pszValue);
  const std::string value = CPLGetXMLValue(&node, nullptr, "");
  const bool refused_class = name == "subclass" && lower_case(value) != "vrtsourcedrasterband" &&
                             lower_case(value) != "vrtwarpeddataset" && lower_case(value) != "vrtwarpedrasterband";
  if (refused_class || name.starts_with("pixelfunction") || name == "openoptions" || name == "geoloctransformer" ||
      name == "rpctransformer" || name == "verticalshiftgrids") {
    throw Error(path, "a VRT may gather and warp local rasters, but this one uses " +
                          (refused_class ? value : node.pszValue) + "; convert it with gdal_translate");
  }
  if (name != "sourcefilename" && name != "sourcedataset") return;
  const bool relative = to_number(CPLGetXMLValue(&node, "relativeToVRT", "0")).value_or(0) != 0;
  if (value.starts_with("/vsi") || value.find_first_of(":<") != std::string::npos) {
    throw Error(path,
                "its source '" + value + "' is not a plain local file; download or unpack it, and build the VRT again");
  }
  sources.push_back(relative ? path.parent_path() / value : Path(value));
}

}  // namespace

void normbake_open_gdal(const Path& path, const char* driver, std::unique_ptr<Decoder>& decoder) {
  decoder = std::make_unique<GdalDecoder>(path, driver);
}

void normbake_read_side_files(const Path& path, const char* driver, Metadata& metadata) {
  GdalScope scope;
  const GDALDatasetUniquePtr dataset = open_dataset(path, driver, scope);
  read_geography(path, *dataset, metadata);
  if (dataset->GetRasterBand(1)->GetColorTable() != nullptr) metadata.nodata.reset();  // it is an index
}

void normbake_vrt_sources(const Path& path, std::vector<Path>& sources) {
  const GdalScope scope;
  const CPLXMLTreeCloser tree(CPLParseXMLFile(local_name(path).c_str()));
  scope.check(tree != nullptr, path);
  // GDAL resolves sources from where a link leads.
  const Path real = std::filesystem::is_symlink(path) ? std::filesystem::canonical(path) : path;
  for (std::vector<const CPLXMLNode*> pending{tree.get()}; !pending.empty();) {
    const CPLXMLNode* node = pending.back();
    pending.pop_back();
    if (node->eType == CXT_Element || node->eType == CXT_Attribute) check_vrt_node(real, *node, sources);
    for (const CPLXMLNode* next : {node->psNext, node->psChild}) {
      if (next != nullptr) pending.push_back(next);
    }
  }
}

}  // namespace normbake
