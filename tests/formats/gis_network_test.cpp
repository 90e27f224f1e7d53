#include "tests/formats/gis_files.h"
#include "tests/support/listener.h"

namespace normbake::test {
namespace {

class GisNetwork : public GisFiles {
 protected:
  /// The script also has `URL`, and `dap`, a VRT whose source netCDF's library would fetch from there.
  void make(const std::string& script) const {
    python("URL = '" + listener_.url() + "'" + R"(
gdal.Translate('first.nc', hills)
gdal.Warp('../dap.vrt', hills, format='VRT')
text = read('../dap.vrt').decode()
source = text[text.index('<SourceDataset'):text.index('</SourceDataset>')]
dap = text.replace(source, f'<SourceDataset>NETCDF:"{URL}/a":z')
)" + script);
  }

  /// The netCDF file comes first, so that its driver is there for the others.
  static Outcome bake(const std::string& inputs) {
    return shell("no_proxy=127.0.0.1 timeout -s KILL 20 normbake planar first.nc " + inputs +
                 " --threads 1 -o 'out/{stem}.png'");
  }

  void TearDown() override {
    EXPECT_FALSE(listener_.has_been_called());
    GisFiles::TearDown();
  }

  Listener listener_;
};

TEST_F(GisNetwork, NamesOfOtherSourcesAreRefused) {
  make(R"(
write('dap.vrt', dap)
pds3('remote.lbl', f'^IMAGE = "/vsicurl/{URL}/a.img"', 'SAMPLE_BITS = 8')
pds3('wrapped.lbl', 'OBJECT = COMPRESSED_FILE\nFILE_NAME = "dap.vrt"\nENCODING_TYPE = "JP2"\nEND_OBJECT = COMPRESSED_FILE', '')
gdal.Translate('isis.lbl', hills, options='-of ISIS3 -co DATA_LOCATION=GEOTIFF')
write('isis.tif', dap)
gdal.Translate('pds4.xml', hills, format='PDS4')
edit('pds4.xml', 'pds4.img', URL + '/a.img')
with h5py.File('linked.nc', 'w') as file: file['z'] = h5py.ExternalLink(URL + '/a.nc', '/z')
with h5py.File('stored.nc', 'w') as file: file.create_dataset('z', (4, 4), 'u1', external=[('dap.vrt', 0, 16)])
with h5py.File('virtual.bag', 'w') as file:
    layout = h5py.VirtualLayout((4, 4), 'f4')
    layout[:] = h5py.VirtualSource('first.nc', 'z', (4, 4))
    file.create_virtual_dataset('BAG_root/elevation', layout)
with zipfile.ZipFile('holder.zip', 'w') as archive: archive.writestr('a.tif', dap)
write('gzipped.tif.gz', gzip.compress(dap.encode()))
write('through.vrt', text.replace(source, f'<SourceDataset>/vsizip//vsicurl/{URL}/a.zip/a.tif'))
)");
  const Outcome outcome = bake("'*.vrt' '*.lbl' pds4.xml linked.nc stored.nc virtual.bag holder.zip gzipped.tif.gz");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(files_in("out"), testing::ElementsAre("first.png"));
  for (const char* refusal :
       {"dap.vrt: its source", "through.vrt: its source", "remote.lbl: its label names", "wrapped.lbl: its label names",
        "isis.lbl: its label names", "pds4.xml: its label names", "linked.nc: its 'z' lies in another file",
        "stored.nc: its 'z' lies in another file", "virtual.bag: its 'BAG_root/elevation' lies in another file"}) {
    EXPECT_THAT(outcome.err, HasSubstr(refusal));
  }
}

TEST_F(GisNetwork, SideFilesAndMetadataLeadNowhere) {
  make(R"(
write_every_format('dem')
shutil.copy(hills, 'dem/plain.tif')
gdal.BuildVRT('view.vrt', 'dem/plain.tif', xRes=90, yRes=90, resampleAlg='average')
edit('dem/pds4.xml', '<Product_Observational', f'<!DOCTYPE a SYSTEM "{URL}/a.dtd">\n<Product_Observational')
with h5py.File('dem/chunked.nc', 'a') as file:
    file['transverse_mercator'].attrs.update(spatial_ref=numpy.bytes_(URL), crs_wkt=numpy.bytes_(URL))
gdal.Translate('dem/wavelets.jp2', hills, options=FORMATS['wavelets.jp2'] + ' -co GeoJP2=NO')
code = 'urn:ogc:def:crs:EPSG::32632'
edit('dem/wavelets.jp2', code, (URL + '/').ljust(len(code), 'a'))
# These come last, since this script's own GDAL would follow them.
overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">NETCDF:"{URL}/a":z</MDI></Metadata>'
for name in list(FORMATS) + ['plain.tif']:
    write(f'dem/{name}.ovr', dap)
    write(f'dem/{name}.aux', 'EHFA_HEADER_TAG' + dap)
    write(f'dem/{name}.aux.xml', f'<PAMDataset>{overviews}</PAMDataset>')
)");
  const Outcome outcome = bake("'dem/*' view.vrt");
  EXPECT_EQ(files_in("out").size(), kFormats + 2) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("view.vrt: cannot be read"));
}

TEST_F(GisNetwork, AGeoPackagesViewsCallNoFunctions) {
  make(R"(
for name, call in ('raster', 'GDAL_GetBandCount(CAST(dap AS BLOB))'), ('schema', f"XB_Create(CAST('<a/>' AS BLOB), 0, '{URL}') "):
    gdal.Translate(name + '.gpkg', hills, options='-co RASTER_TABLE=z')
    with sqlite3.connect(name + '.gpkg') as database:
        database.execute('CREATE TABLE bait AS SELECT ? AS dap', [dap])
        database.execute('ALTER TABLE z RENAME TO tiles')
        database.execute(f'CREATE VIEW z AS SELECT tiles.* FROM tiles, bait WHERE typeof({call}) != dap')
)");
  EXPECT_EQ(bake("raster.gpkg schema.gpkg").status, 1);
  EXPECT_THAT(files_in("out"), testing::ElementsAre("first.png"));
}

}  // namespace
}  // namespace normbake::test
