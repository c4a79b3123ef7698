#pragma once

#include <optional>
#include <string_view>

#include "sparkjit/stage.hpp"

namespace sparkjit {

/// `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` or a CSS name, in any letter case.
std::optional<Color> parse_color(std::string_view text);
std::vector<std::string_view> color_names();

/// Between a colour and 0xRRGGBBAA, which holds any that a scene can give.
Color unpack_color(std::uint32_t rgba);
std::uint32_t pack_color(const Color& color);

}  // namespace sparkjit
