#pragma once

#include "wave_log.hpp"

namespace sparkjit {

/// The messages that one site sent from one block.
struct MessageRows {
  Word site;
  std::span<const ColumnView> fields;  // The program, the instance's slot, and then the site's own.
  std::uint32_t count;

  static constexpr std::size_t slot = 1, first_own = 2;

  void append_to(std::vector<Word>& messages, std::uint32_t first, std::uint32_t end) const;
};

/// Logs them, as a few that come to the same if the channel takes only a sum or the greatest.
void combine_messages(motion::Channel channel, const MessageRows& rows, const LaneOps& ops, WaveLog& log);

}  // namespace sparkjit
