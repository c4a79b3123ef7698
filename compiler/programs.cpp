#include "programs.hpp"

namespace sparkjit {
namespace {

template <class Item>
std::uint32_t intern(Item item, std::map<Item, std::uint32_t>& ids, std::vector<const Item*>& items) {
  const auto [entry, is_new] = ids.try_emplace(std::move(item), items.size());
  if (is_new) items.push_back(&entry->first);
  return entry->second;
}

}  // namespace

Programs::Programs() { add({}, {}); }

ProgramId Programs::add(Code code, std::vector<NameId> operands) {
  return intern(Program{intern(std::move(code), code_ids_, codes_), std::move(operands)}, program_ids_,
                programs_);
}

}  // namespace sparkjit
