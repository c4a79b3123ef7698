#include "router.hpp"

namespace sparkjit {

void Router::settle(Block& block, const Kernel& kernel, std::uint64_t* marks, const Lanes& running) {
  const std::uint32_t live_before = block.live_count;
  const std::size_t swaps_before = log_.swaps.size();
  Group* const group = block.group;
  bool has_left = false;
  for (std::size_t n = 0; n < kernel.mark_varies.size() && !has_left; ++n) {
    if (kernel.mark_varies[n] == 0 && marks[n * mask_words] == 0) break;
    const Lanes lanes = lanes_that_stopped_at(n, kernel, marks, running);
    if (lanes.count == 0) continue;
    const Changes changes = Changes(kernel.part.changes).first(kernel.part.changes_at_mark[n]);
    if (!changes.empty() && changes.back().kind == Change::Kind::die &&
        std::ranges::none_of(changes, &Change::names_sprite)) {
      kill(block, lanes);
    } else {
      has_left = route_by_instance(block, lanes, changes);
    }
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

Lanes Router::lanes_that_stopped_at(std::size_t n, const Kernel& kernel, std::uint64_t* marks,
                                    const Lanes& running) const {
  std::uint64_t* const mark = marks + n * mask_words;
  if (kernel.mark_varies[n] == 0) std::fill_n(mark, running.end, ~std::uint64_t{0});
  if (n + 1 < kernel.mark_varies.size()) {
    const std::uint64_t* const further = mark + mask_words;
    if (kernel.mark_varies[n + 1] == 0 && further[0] != 0) return {};
    for (std::uint32_t word = 0; kernel.mark_varies[n + 1] != 0 && word < running.end; ++word)
      mark[word] &= ~further[word];
  }
  return {mark, 0, running.end, storage_.blocks.ops().intersect(mark, running.words, running.end)};
}

bool Router::route_by_instance(Block& block, const Lanes& lanes, Changes changes) {
  if (std::ranges::none_of(changes, &Change::names_sprite)) return route_by_program(block, lanes, changes, 0);
  bool has_left = false;
  by_instance_.for_each_value(block.columns[column::instance], lanes, [&](Word slot, const Lanes& alike) {
    has_left = route_by_program(block, alike, changes, slot) || has_left;
  });
  return has_left;
}

bool Router::route_by_program(Block& block, const Lanes& lanes, Changes changes, Word slot) {
  const Column& origins =
      block.columns[block.newborn ? storage_.schema.first_local() + birth_local::origin : column::program];
  Column representatives;
  storage_.blocks.look_up(block, representatives, storage_.tables.representatives(),
                          storage_.blocks.indices(block, origins));
  bool has_left = false;
  by_program_.for_each_value(representatives, lanes, [&](ProgramId origin, const Lanes& alike) {
    has_left = send(block, alike, find_route(block, origin, changes, slot), origin) || has_left;
  });
  storage_.blocks.set_uniform(representatives, 0);
  return has_left;
}

bool Router::send(Block& block, const Lanes& lanes, const Route& route, ProgramId origin) {
  SwapRequest request{.count = lanes.count, .by_newborn = block.newborn};
  if (!swap_targets_.empty()) {
    NamedSprites::for_each(block, lanes, [&](Handle handle, std::uint32_t) {
      log_.swappers.insert(log_.swappers.end(), swap_targets_.size(), handle);
    });
    if (lanes.count == 1) lanes.for_each([&](std::uint32_t lane) { request.sprite = {&block, lane}; });
  }
  const bool stays =
      !route.dies && route.lists == block.lists && route.program.value_or(origin) == origin && !block.newborn;
  Block* const home = stays ? &block : follow(block, lanes, route);
  if (home != &block) request.sprite = {home, 0};
  if (lanes.count > 1 || swap_targets_.size() > 1) request.sprite = {};
  for (const Handle target : swap_targets_) {
    request.order = log_.next_order++;
    request.target = target;
    log_.swaps.push_back(request);
  }
  return !stays && home == &block;
}

Router::Route Router::find_route(const Block& block, ProgramId origin, Changes changes, Word slot) {
  const Catalog& catalog = storage_.catalog;
  Route route;
  lists_ = *block.lists;
  swap_targets_.clear();
  for (const Change& change : changes) {
    const NameId name =
        change.kind == Change::Kind::die ? 0 : catalog.programs[origin].operands[change.operand];
    switch (change.kind) {
      case Change::Kind::join:
      case Change::Kind::leave: {
        const ListId list = *catalog.symbols.list_of(name);
        std::erase(lists_, list);
        if (change.kind == Change::Kind::join) lists_.insert(std::ranges::upper_bound(lists_, list), list);
        break;
      }
      case Change::Kind::load_program:
        route.program =
            storage_.named.seen(column::program)[storage_.named.row_of(catalog.facts->scoped(name, slot))];
        break;
      case Change::Kind::swap_program:
        swap_targets_.push_back(storage_.named.handle_of(catalog.facts->scoped(name, slot)));
        break;
      case Change::Kind::die: route.dies = true; break;
    }
  }
  if (route.dies) return route;
  if (lists_ != *block.lists && lists_ != *last_lists_) last_lists_ = storage_.groups.intern(lists_);
  route.lists = lists_ == *block.lists ? block.lists : last_lists_;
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
