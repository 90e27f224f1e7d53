// The planar bake as a libvips pipeline: streamed, threaded.
// usage: vips_planar IN 'OUT[save options]' SLOPE_PER_STORED_UNIT 8|16
#include <vips/vips8>

#include <cstdlib>
#include <string>

using vips::VImage;

int main(int argc, char** argv) {
  if (argc != 5 || VIPS_INIT(argv[0])) return 2;
  const double k = std::atof(argv[3]) / 8;
  const bool eight_bit = std::string(argv[4]) == "8";
  const VImage height =
      VImage::new_from_file(argv[1], VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)).cast(VIPS_FORMAT_FLOAT);
  const auto convolve = [&](const VImage& mask) {
    return height.conv(mask, VImage::option()->set("precision", VIPS_PRECISION_FLOAT));
  };
  const VImage x = convolve(VImage::new_matrixv(3, 3, k, 0., -k, 2 * k, 0., -2 * k, k, 0., -k));
  const VImage y = convolve(VImage::new_matrixv(3, 3, -k, -2 * k, -k, 0., 0., 0., k, 2 * k, k));
  const VImage z = (x * x + y * y + 1).pow(-0.5);
  const double half_range = eight_bit ? 127.5 : 32767.5;
  (x * z)
      .bandjoin(y * z)
      .bandjoin(z)
      .linear(half_range, half_range + 0.5)
      .cast(eight_bit ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT)
      .copy(VImage::option()->set("interpretation", eight_bit ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_RGB16))
      .write_to_file(argv[2]);
}
