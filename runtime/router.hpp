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
  void settle(Block& block, const Kernel& kernel, std::uint64_t* marks);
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

  bool route_lanes(Block& block, const Lanes& lanes, std::span<const assembly::Instruction> passed);
  Route find_route(const Block& block, ProgramId origin, std::span<const assembly::Instruction> passed);
  Block* follow(Block& block, Lanes lanes, const Route& route);
  void kill(Block& block, const Lanes& lanes);
  Lanes drop_unnamed(Block& block, const Lanes& lanes);

  Storage& storage_;
  WaveLog& log_;
  LaneSorter sorter_;
  ListSet lists_;
  std::vector<Handle> swap_targets_;
  std::vector<std::uint32_t> named_lanes_;
  LaneBits named_bits_;
};

}  // namespace sparkjit
