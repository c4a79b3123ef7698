#pragma once

#include "effect.hpp"

namespace sparkjit {

struct Message {
  ProgramId program;
  std::uint32_t site_index;
  Word slot;
  const motion::Site* site;
  const Word* fields;
};

/// Sorts by instance, program, site and then each field. The order is the same in every process, so names go
/// by their spelling, and the programs from `first_added` on by their source.
class MessageOrder {
 public:
  MessageOrder(const Catalog& catalog, ProgramId first_added)
      : catalog_(catalog), first_added_(first_added) {}

  void sort(std::span<Message> messages) { sort(messages, 0); }

 private:
  void sort(std::span<Message> messages, std::size_t column);
  /// Turns `ranks_` from a column's words into numbers that are in their order.
  void rank(const Message& any, std::size_t column);
  void rank_by(const std::function<bool(Word, Word)>& is_less);

  const Catalog& catalog_;
  ProgramId first_added_;
  std::vector<Word> ranks_;
  std::vector<std::uint64_t> keys_;
  std::vector<Message> sorted_;
};

}  // namespace sparkjit
