#pragma once

#include "bins.hpp"
#include "frame_plan.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit::drawing {

/// Places a piece's sprites, and adds each copy to the bins of the tiles that it touches. It stops early once
/// the bins hold `most_bytes`, and returns the lane that it has come to.
std::uint32_t bin_piece(Isa isa, const FramePlan& frame, const FramePlan::Piece& piece, const Tiling& tiling,
                        Bins& bins, std::size_t most_bytes);

}  // namespace sparkjit::drawing
