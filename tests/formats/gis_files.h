#pragma once

#include "tests/support/terrain.h"

namespace normbake::test {

/// A test on files in GDAL's formats. One Python process makes them, since each start of GDAL is slow.
class GisFiles : public Terrain {
 protected:
  /// Runs a script. It has `hills`, a GeoTIFF of 70x50 integers with a void, and `FORMATS`, a name for each driver.
  static void python(const std::string& script) {
    write_text("../make.py", std::string(kPreamble) + script);
    ok("timeout 60 /usr/bin/python3 ../make.py");
  }

  /// A netCDF file from the text between its braces.
  static void write_netcdf(const std::string& name, const std::string& text, const std::string& kind = "classic") {
    write_text("../file.cdl", "netcdf file {" + text + "}");
    ok(fmt::format("ncgen -k {} -o {} ../file.cdl", kind, name));
  }

  static constexpr size_t kFormats = 27;  ///< that `write_every_format` writes

  static constexpr const char* kPreamble = R"(
import glob, gzip, os, shutil, sqlite3, struct, zipfile, h5py, numpy
from osgeo import gdal, osr
gdal.UseExceptions()
gdal.PushErrorHandler('CPLQuietErrorHandler')
gdal.SetConfigOption('GDAL_PAM_ENABLED', 'NO')

def tiff(name, heights, kind=gdal.GDT_Float32, nodata=None, crs='EPSG:32632', place=(499995, 30, 0, 5000025, 0, -30)):
    file = gdal.GetDriverByName('GTiff').Create(name, heights.shape[1], heights.shape[0], 1, kind)
    file.SetGeoTransform(place)
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    file.SetSpatialRef(reference)
    if nodata is not None: file.GetRasterBand(1).SetNoDataValue(nodata)
    file.GetRasterBand(1).WriteArray(heights)
    return name

def write(name, content):
    with open(name, 'wb') as file: file.write(content if isinstance(content, bytes) else content.encode())

def read(name):
    with open(name, 'rb') as file: return file.read()

def edit(name, old, new):
    assert old.encode() in read(name), old
    write(name, read(name).replace(old.encode(), new.encode()))

def arc_grid(folder, heights):
    os.makedirs(folder)
    rows, columns = heights.shape
    header = bytearray(b'GRID1.2'.ljust(308, b'\0'))
    struct.pack_into('>ii', header, 16, 2, 1)  # floats, uncompressed
    struct.pack_into('>dd', header, 256, 30, 30)
    struct.pack_into('>iiiii', header, 288, 1, rows, columns, 1, 1)  # each row is a block
    write(folder + '/hdr.adf', bytes(header))
    write(folder + '/dblbnd.adf', struct.pack('>4d', 500010, 5000010 - 30 * rows, 500010 + 30 * columns, 5000010))
    write(folder + '/sta.adf', struct.pack('>4d', 0, 1, 0, 1))
    def with_header(body):
        return struct.pack('>II16xI72x', 0x270a, 0xfffffc14, (100 + len(body)) // 2) + body
    values = numpy.where(heights == -32767, numpy.finfo('f4').min, heights).astype('>f4')
    write(folder + '/w001001.adf', with_header(b''.join(struct.pack('>H', 2 * columns) + row.tobytes() for row in values)))
    places = (struct.pack('>ii', 50 + row * (1 + 2 * columns), 2 * columns) for row in range(rows))
    write(folder + '/w001001x.adf', with_header(b''.join(places)))

def pds3(name, samples, image, size=(20, 30), more=''):
    write(name, f'''PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
TARGET_NAME = MOON
{samples}
OBJECT = IMAGE
  LINES = {size[0]}
  LINE_SAMPLES = {size[1]}
  {image}
END_OBJECT = IMAGE
{more}
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"
  A_AXIS_RADIUS = 1737.4 <KM>
  C_AXIS_RADIUS = 1737.4 <KM>
  CENTER_LATITUDE = 0
  CENTER_LONGITUDE = 180
  MAP_SCALE = 0.03 <KM/PIXEL>
  LINE_PROJECTION_OFFSET = 9.5
  SAMPLE_PROJECTION_OFFSET = 14.5
END_OBJECT = IMAGE_MAP_PROJECTION
END
''')

y, x = numpy.mgrid[0:20, 0:30]
plane = 9 * x + 6 * y  # at 30 m a pixel: 0.3 east, -0.2 north
y, x = numpy.mgrid[0:50, 0:70]
whole = numpy.round(400 + 90 * numpy.sin(x / 5) + 70 * numpy.cos(y / 3 + x / 9) + 3 * y)
holed = numpy.where((x // 4 == 5) & (y // 4 == 3), -32767, whole)
hills = tiff('../hills.tif', holed, nodata=-32767)

FORMATS = {
    'classic.nc': '-of netCDF', 'chunked.nc': '-of netCDF -co FORMAT=NC4 -co COMPRESS=DEFLATE',
    'erdas.img': '-of HFA', 'packed.img': '-of HFA -co COMPRESSED=YES -ot Int16', 'spilt.img': '-of HFA -co USE_SPILL=YES',
    'esri.bil': '-of EHdr -ot Int16', 'floats.flt': '-of EHdr', 'envi.dat': '-of ENVI',
    'floats_in.gpkg': '-of GPKG', 'integers_in.gpkg': '-of GPKG -ot Int16', 'usgs.dem': '-of USGSDEM -ot Int16',
    'isis.cub': '-of ISIS3', 'tiled.cub': '-of ISIS3 -co TILED=YES -ot Int16',
    'detached.lbl': '-of ISIS3 -co DATA_LOCATION=EXTERNAL', 'pds4.xml': '-of PDS4', 'survey.bag': '-of BAG',
    'wavelets.jp2': '-of JP2OpenJPEG -ot Int16 -co REVERSIBLE=YES -co QUALITY=100', 'columns.bt': '-of BT',
    'text.grd': '-of GSAG', 'six.grd': '-of GSBG', 'seven.grd': '-of GS7BG', 'saga.sdat': '-of SAGA',
    'idrisi.rst': '-of RST', 'points.xyz': '-of XYZ'}

def write_every_format(folder):
    os.makedirs(folder)
    for name, options in FORMATS.items(): gdal.Translate(f'{folder}/{name}', hills, options=options)
    arc_grid(folder + '/arc', holed)
    write(folder + '/gzipped.tif.gz', gzip.compress(read(hills)))
    with zipfile.ZipFile(folder + '/zipped.zip', 'w', zipfile.ZIP_DEFLATED) as archive:
        archive.write(hills, 'tile/N45_dem.tif')
        archive.write(tiff('../count.tif', x), 'tile/N45_num.tif')
)";
};

}  // namespace normbake::test
