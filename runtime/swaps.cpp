#include "swaps.hpp"

#include <unordered_map>

namespace sparkjit {
namespace {

void reprogram(Storage& storage, WaveLog& log, const NamedSprites::Location& sprite, ProgramId program) {
  if (const Handle handle = sprite[column::handle]; handle != 0) log.ran.push_back(handle);
  if (sprite.block->group != nullptr) log.untidy.push_back(sprite.block->group);
  LaneBits bits;
  Block& block = storage.take(*sprite.block, bits.set(std::array{sprite.lane}));
  storage.give_program(block, program);
  log.arrive(block);
}

}  // namespace

void swap_programs(Storage& storage, WaveLog& log) {
  std::unordered_map<Handle, std::uint64_t> involvements;
  for (const Handle handle : log.swappers) ++involvements[handle];
  for (const SwapRequest& request : log.swaps) involvements[request.target] += request.count;

  std::ranges::sort(log.swaps, {}, &Ordered::order);
  log.next_order = ~std::uint64_t{UINT32_MAX};
  for (const SwapRequest& request : log.swaps) {
    const NamedSprites::Location first = request.sprite, second = storage.named[request.target];
    if (first.block == nullptr || second.block == nullptr || involvements[request.target] > 1 ||
        involvements[first[column::handle]] > 1) {
      continue;
    }
    const ProgramId first_program = first[column::program], second_program = second[column::program];
    if (first_program == second_program) continue;
    reprogram(storage, log, first, second_program);
    reprogram(storage, log, second, first_program);
  }
}

}  // namespace sparkjit
