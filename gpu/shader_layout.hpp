#pragma once

#include <array>
#include <cstdint>

#include "sparkjit/stage.hpp"

namespace sparkjit::gpu {

#include "numbering.h"
static_assert(max_columns == column_past + 2 * Blur::max_history);

/// One `vec4` of the table that the vertex shader reads.
using Row = std::array<float, 4>;

/// Tells the shader where a block's columns are. As `Header` in shaders/columns.glsl.
struct BlockHeader {
  struct Column {
    std::uint32_t base, first_word, width, is_float;
  };
  std::array<Row, look_rows> shared_look;
  std::array<Column, max_columns> columns;
};

}  // namespace sparkjit::gpu
