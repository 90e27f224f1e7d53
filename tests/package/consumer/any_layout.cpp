#include <normbake/array.h>

#include <cstdio>

int main() try {
  using namespace normbake;
  const std::vector<int32_t> by_column{0, 0, 3, 3, 6, 6};
  const ArrayView metres{.data = by_column.data(),
                         .format = {.size = {3, 2}, .type = {NumberType::Kind::signed_integer, 4}},
                         .strides = {.row = 4, .pixel = 8}};
  std::vector<float> normals;
  bake_array("planar", {metres}, {{"pixel_size", 4}}, [&](const ArrayFormat& format) {
    normals.resize(format.size.pixels() * format.channels);
    return ArrayTarget{normals.data(), Strides::packed(format)};
  });
  std::printf("%.1f %.1f\n", normals[0], normals[2]);  // -0.6 0.8
  return 0;
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 2;
}
