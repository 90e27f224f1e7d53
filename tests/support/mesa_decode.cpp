// Decodes a compressed texture with Mesa's software driver, as a judge of the block encoders.
//
//     mesa_decode GL_FORMAT WIDTH HEIGHT LEVEL_FILE... > floats
//
// For each level it writes red, green, blue and alpha of every texel.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

namespace {

bool make_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 4 || !make_context()) {
    std::cerr << "mesa_decode: too few arguments, or no OpenGL context\n";
    return 1;
  }
  const GLenum format = std::stoul(arguments[0], nullptr, 0);
  for (int level = 0; level + 3 < std::ssize(arguments); ++level) {
    const int width = std::max(1, std::stoi(arguments[1]) >> level);
    const int height = std::max(1, std::stoi(arguments[2]) >> level);
    std::ifstream file(arguments[3 + level], std::ios::binary);
    const std::string blocks(std::istreambuf_iterator<char>(file), {});
    glCompressedTexImage2D(GL_TEXTURE_2D, level, format, width, height, 0, static_cast<int>(blocks.size()),
                           blocks.data());
    std::vector<char> texels(4 * sizeof(float) * width * height);
    glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_FLOAT, texels.data());
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
      std::cerr << "mesa_decode: OpenGL refuses level " << level << " with error " << error << '\n';
      return 1;
    }
    std::cout.write(texels.data(), std::ssize(texels));
  }
}
