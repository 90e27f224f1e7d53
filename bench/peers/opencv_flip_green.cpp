// Turns an OpenGL normal map into a DirectX one with OpenCV: opencv_flip_green IN OUT
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  cv::Mat map = cv::imread(argv[1], cv::IMREAD_UNCHANGED);
  if (map.empty()) return 1;
  cv::bitwise_xor(map, cv::Scalar(0, map.depth() == CV_8U ? 255 : 65535, 0, 0), map);
  return cv::imwrite(argv[2], map) ? 0 : 1;
}
