#pragma once

#include "message_order.hpp"

namespace sparkjit {

/// Puts a wave's messages into an order that does not depend on how their programs were run.
class MessageQueue {
 public:
  MessageQueue(const Catalog& catalog, ProgramId first_added)
      : catalog_(catalog), order_(catalog, first_added) {}

  /// They point into `words`, and last until the next call.
  std::span<const Message> in_order(std::span<const Word> words);

 private:
  const Catalog& catalog_;
  MessageOrder order_;
  std::vector<Message> messages_, to_sort_;
};

}  // namespace sparkjit
