#pragma once

#include <filesystem>

#include "sparkjit/stage.hpp"

namespace sparkjit {

/// Throws `Error` if the file is missing, damaged or too large.
Image read_image_file(const std::filesystem::path& path);

}  // namespace sparkjit
