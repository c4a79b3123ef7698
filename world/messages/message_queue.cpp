#include "message_queue.hpp"

namespace sparkjit {

std::span<const Message> MessageQueue::in_order(std::span<const Word> words) {
  using motion::Channel;
  // An assembly program's only message. Its site is the operand that names the sound.
  static const motion::Site sound{Channel::sound, {motion::Kind::number, motion::Kind::number}};
  messages_.clear();
  to_sort_.clear();
  while (!words.empty()) {
    const std::uint32_t index = words[1];
    const motion::Code* const code =
        index >= motion::movement_site ? &catalog_.movement->code : catalog_.programs.tree_of(words[0]);
    const Message message{words[0], index, words[2],
                          code != nullptr ? &code->sites[index & ~motion::movement_site] : &sound,
                          words.data() + 3};
    words = words.subspan(3 + message.site->fields.size());
    (motion::has_no_order(message.site->channel) ? messages_ : to_sort_).push_back(message);
  }
  order_.sort(to_sort_);
  // A flow must exist before anything else in the wave can change it.
  for (const bool is_source : {true, false}) {
    std::ranges::copy_if(to_sort_, std::back_inserter(messages_), [&](const Message& message) {
      return (message.site->channel == Channel::flow_source) == is_source;
    });
  }
  return messages_;
}

}  // namespace sparkjit
