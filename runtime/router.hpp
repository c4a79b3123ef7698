#pragma once

#include "lane_sorter.hpp"
#include "storage.hpp"
#include "wave_log.hpp"

namespace sparkjit {

/// Carries out what a kernel only marks: deaths, and changes of lists and programs. One for each thread.
class Router {
 public:
  Router(Storage& storage, WaveLog& log) : storage_(storage), log_(log) {}

  /// After a call that left `marks`. A newborn block is used up: lanes that joined no list are dropped.
  void settle(Block& block, const Kernel& kernel, std::uint64_t* marks, const Lanes& running);
  /// Sends a whole newborn block to its group.
  void deliver(Block& block, const ListSet* lists);
  /// Takes a whole block out of a list.
  void leave(Block& block, ListId list);

 private:
  struct Route {
    bool dies = false;
    std::optional<ProgramId> program;
    const ListSet* lists = nullptr;
  };

  using Changes = std::span<const Change>;

  /// The running lanes whose last mark is `n`.
  Lanes lanes_that_stopped_at(std::size_t n, const Kernel& kernel, std::uint64_t* marks,
                              const Lanes& running) const;
  // These three return whether the block itself has been sent on.
  bool route_by_instance(Block& block, const Lanes& lanes, Changes changes);
  bool route_by_program(Block& block, const Lanes& lanes, Changes changes, Word slot);
  bool send(Block& block, const Lanes& lanes, const Route& route, ProgramId origin);
  Route find_route(const Block& block, ProgramId origin, Changes changes, Word slot);
  Block* follow(Block& block, Lanes lanes, const Route& route);
  void kill(Block& block, const Lanes& lanes);
  Lanes drop_unnamed(Block& block, const Lanes& lanes);

  Storage& storage_;
  WaveLog& log_;
  LaneSorter by_instance_, by_program_;
  ListSet lists_;
  const ListSet* last_lists_ = storage_.no_lists;  // Most routes lead where the last one did.
  std::vector<Handle> swap_targets_;
  std::vector<std::uint32_t> named_lanes_;
  LaneBits named_bits_;
};

}  // namespace sparkjit
