#include "router.hpp"

namespace sparkjit {

using assembly::Opcode;

void Router::settle(Block& block, const Kernel& kernel, std::uint64_t* marks) {
  const std::uint32_t words = words_for(block.lanes), live_before = block.live_count;
  const std::size_t swaps_before = log_.swaps.size();
  Group* const group = block.group;

  bool has_left = false;
  for (std::size_t n = 0; n < kernel.mark_varies.size() && !has_left; ++n) {
    std::uint64_t* const mark = marks + n * mask_words;
    if (kernel.mark_varies[n] == 0) {
      if (mark[0] == 0) break;
      std::fill_n(mark, words, ~std::uint64_t{0});
    }
    // Lanes that went further are routed with the last mark that they reached.
    if (n + 1 < kernel.mark_varies.size()) {
      const std::uint64_t* const further = mark + mask_words;
      if (kernel.mark_varies[n + 1] == 0 && further[0] != 0) continue;
      for (std::uint32_t word = 0; kernel.mark_varies[n + 1] != 0 && word < words; ++word)
        mark[word] &= ~further[word];
    }
    const Lanes lanes{mark, 0, words, storage_.blocks.ops().intersect(mark, block.live().words, words)};
    has_left = lanes.count > 0 && route_lanes(block, lanes, kernel.part->passed[n]);
  }

  if (group == nullptr) {
    if (!has_left) storage_.blocks.recycle(block);
  } else if (has_left || block.live_count != live_before) {
    log_.untidy.push_back(group);
    // A swap remembers its sprite by lane until the wave ends.
    if (!has_left && block.live_count > 0 && log_.swaps.size() == swaps_before)
      storage_.groups.close_holes(block);
  }
}

/// Returns whether the block itself has been sent on.
bool Router::route_lanes(Block& block, const Lanes& lanes, std::span<const assembly::Instruction> passed) {
  const Column& origins =
      block.columns[block.newborn ? storage_.layout.first_local() + birth_local::origin : column::program];
  Column representatives;
  storage_.blocks.look_up(block, representatives, storage_.tables.representatives(),
                          storage_.blocks.indices(block, origins));

  bool has_left = false;
  sorter_.for_each_value(representatives, lanes, [&](ProgramId origin, const Lanes& alike) {
    const Route route = find_route(block, origin, passed);
    SwapRequest request{.count = alike.count, .by_newborn = block.newborn};
    if (!swap_targets_.empty()) {
      NamedSprites::for_each(block, alike, [&](Handle handle, std::uint32_t) {
        log_.swappers.insert(log_.swappers.end(), swap_targets_.size(), handle);
      });
      if (alike.count == 1) alike.for_each([&](std::uint32_t lane) { request.sprite = {&block, lane}; });
    }
    const bool stays = !route.dies && route.lists == block.lists &&
                       route.program.value_or(origin) == origin && !block.newborn;
    Block* const home = stays ? &block : follow(block, alike, route);
    has_left = has_left || (!stays && home == &block);

    if (home != &block) request.sprite = {home, 0};
    if (alike.count > 1 || swap_targets_.size() > 1) request.sprite = {};
    for (const Handle target : swap_targets_) {
      request.order = log_.next_order++;
      request.target = target;
      log_.swaps.push_back(request);
    }
  });
  storage_.blocks.set_uniform(representatives, 0);
  return has_left;
}

Router::Route Router::find_route(const Block& block, ProgramId origin,
                                 std::span<const assembly::Instruction> passed) {
  Route route;
  lists_ = *block.lists;
  swap_targets_.clear();
  for (const assembly::Instruction& instruction : passed) {
    const auto name = [&] { return storage_.scene.programs[origin].operands[instruction.operand]; };
    if (instruction.opcode == Opcode::join || instruction.opcode == Opcode::leave) {
      const ListId list = *storage_.scene.symbols.list_of(name());
      std::erase(lists_, list);
      if (instruction.opcode == Opcode::join) lists_.insert(std::ranges::upper_bound(lists_, list), list);
    } else if (instruction.opcode == Opcode::load_program) {
      route.program = storage_.named.seen(column::program)[storage_.named.row_of(name())];
    } else if (instruction.opcode == Opcode::swap_program) {
      swap_targets_.push_back(storage_.named.handle_of(name()));
    } else if (instruction.opcode == Opcode::destroy) {
      route.dies = true;
    }
  }
  if (!route.dies) route.lists = lists_ == *block.lists ? block.lists : storage_.groups.intern(lists_);
  return route;
}

/// Returns the block that the lanes are now in, or null if none of them lives.
Block* Router::follow(Block& block, Lanes lanes, const Route& route) {
  if (route.dies) {
    kill(block, lanes);
    return nullptr;
  }
  if (route.lists->empty()) lanes = drop_unnamed(block, lanes);
  if (lanes.count == 0) return nullptr;

  Block& moved = block.newborn && lanes.count == block.live_count ? block : storage_.take(block, lanes);
  if (route.program) storage_.give_program(moved, *route.program);
  if (moved.newborn) {
    storage_.births.fetch_add(moved.live_count, std::memory_order_relaxed);
    deliver(moved, route.lists);
  } else {
    moved.lists = route.lists;
    log_.arrive(moved);
  }
  return &moved;
}

void Router::deliver(Block& block, const ListSet* lists) {
  block.lists = lists;
  storage_.reset_locals(block);
  storage_.begin_first_step(block);
  storage_.narrow_columns(block);
  log_.arrive(block);
}

void Router::leave(Block& block, ListId list) {
  lists_ = *block.lists;
  std::erase(lists_, list);
  const LaneBits all = block.live_bits;
  follow(block, {all.words.data(), 0, words_for(block.lanes), block.live_count},
         {.lists = storage_.groups.intern(lists_)});
}

void Router::kill(Block& block, const Lanes& lanes) {
  NamedSprites::for_each(block, lanes,
                         [&](Handle handle, std::uint32_t) { storage_.named.move(handle, {}); });
  if (!block.newborn) log_.deaths += lanes.count;
  block.remove(lanes);
}

/// Nothing can reach a sprite that has neither a list nor a name. Returns the lanes that are left.
Lanes Router::drop_unnamed(Block& block, const Lanes& lanes) {
  named_lanes_.clear();
  NamedSprites::for_each(block, lanes, [&](Handle, std::uint32_t lane) { named_lanes_.push_back(lane); });
  const Lanes named = named_lanes_.empty() ? Lanes{} : named_bits_.set(named_lanes_);
  LaneBits unnamed;
  for (std::uint32_t word = lanes.first; word < lanes.end; ++word) {
    unnamed.words[word] =
        lanes.words[word] & ~(word >= named.first && word < named.end ? named.words[word] : 0);
  }
  kill(block, {unnamed.words.data(), lanes.first, lanes.end, lanes.count - named.count});
  return named;
}

}  // namespace sparkjit
