#pragma once

#include "sparkjit/mesher.hpp"

namespace sparkjit::test {

/// Draws batches as any plain renderer would, in doubles, over an opaque background.
Image draw_triangles(const Mesher& mesher, std::span<const Batch> batches, const View& view,
                     const Color& background);

}  // namespace sparkjit::test
