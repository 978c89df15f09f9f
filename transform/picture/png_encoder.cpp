#include "transform/picture/png_encoder.h"

#include <png.h>

#include "core/error.h"

namespace wavebench {

std::string encode_png(const Image& image) {
  static_assert(sizeof(Colour) == 3);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(image.width());
  png.height = static_cast<png_uint_32>(image.height());
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels().data(), 0, nullptr) == 0)
    throw Error("libpng could not encode the picture: " + std::string(png.message));
  bytes.resize(size);
  return bytes;
}

}  // namespace wavebench
