#include "saved_state.hpp"

#include <fmt/format.h>

#include <charconv>

namespace sparkjit {
namespace {

constexpr std::string_view kind_letters = "nisb";

[[noreturn]] void refuse_state() {
  throw Error(
      "a saved program's state does not fit its source here; it is damaged, or the host's words differ");
}

}  // namespace

std::string shape_of(const motion::Code* code) {
  if (code == nullptr) return "";
  std::string shape = fmt::format("{}:", code->body.waits.end);
  for (const motion::SlotId id : code->kept_slots)
    shape += kind_letters[static_cast<std::size_t>(code->slots[id].kind)];
  return shape;
}

SavedState::SavedState(const Json& description, const motion::Code* code, const Links& links) {
  const std::string shape = description.at("shape");
  const bool has_owners = code != nullptr && description.contains("owners");
  if (!has_owners && shape != shape_of(code)) refuse_state();
  if (code == nullptr) return;
  const char* const colon = std::from_chars(shape.data(), shape.data() + shape.size(), waits_).ptr;
  if (*colon != ':') refuse_state();
  for (const char letter : shape.substr(colon + 1 - shape.data())) {
    if (kind_letters.find(letter) == std::string_view::npos) refuse_state();
    bindings_.push_back(static_cast<motion::Kind>(kind_letters.find(letter)));
  }
  const std::vector<std::uint32_t> owners =
      has_owners ? json_to_words(description.at("owners")) : links.state_owners;
  if (owners.size() != waits_ + bindings_.size()) refuse_state();
  is_unchanged_ = shape == shape_of(code) && owners == links.state_owners;
  if (!is_unchanged_) match(owners, links.state_owners, *code);
}

void SavedState::match(std::span<const std::uint32_t> saved_owners, std::span<const std::uint32_t> owners,
                       const motion::Code& code) {
  // By owner, and then by kind of binding or else none for waits: the numbers as they were and as they are.
  std::map<std::uint32_t, std::map<std::optional<motion::Kind>, std::array<std::vector<std::uint32_t>, 2>>>
      forms;
  for (std::uint32_t n = 0; n < saved_owners.size(); ++n)
    forms[saved_owners[n]][n < waits_ ? std::nullopt : std::optional(bindings_[n - waits_])][0].push_back(n);
  const std::uint32_t waits = code.body.waits.end;
  for (std::uint32_t n = 0; n < owners.size(); ++n)
    forms[owners[n]][n < waits ? std::nullopt : std::optional(code.slots[code.kept_slots[n - waits]].kind)][1]
        .push_back(n < waits ? n : n - waits);

  numbers_.resize(saved_owners.size());
  for (const auto& [owner, kinds] : forms) {
    if (std::ranges::any_of(kinds,
                            [](const auto& kind) { return kind.second[0].size() != kind.second[1].size(); }))
      continue;
    for (const auto& [kind, numbers] : kinds) {
      for (std::size_t n = 0; n < numbers[0].size(); ++n) numbers_[numbers[0][n]] = numbers[1][n];
    }
  }
  new_flag_words_ = code.flag_words();
  new_words_ = code.state_words();
}

std::vector<Word> SavedState::translate(std::span<const Word> saved) const {
  if (is_unchanged_) return {saved.begin(), saved.end()};
  std::vector<Word> state(new_words_);
  state[0] = saved[0] & 1;
  for (std::uint32_t n = 0; n < numbers_.size(); ++n) {
    const Word value =
        n < waits_ ? Word{motion::is_waiting(saved, {n, n + 1})} : saved[flag_words() + n - waits_];
    if (value == 0) continue;
    if (!numbers_[n]) refuse_state();
    n < waits_ ? motion::set_waiting(state, *numbers_[n], true)
               : void(state[new_flag_words_ + *numbers_[n]] = value);
  }
  return state;
}

}  // namespace sparkjit
