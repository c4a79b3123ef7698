#include "noticeboard.hpp"

namespace sparkjit {

Word& Noticeboard::word(NameId name, std::uint32_t field) {
  std::vector<Word>& table = outside_.tables[world_table::by_name];
  const std::size_t row = std::size_t{name} * name_field::count;
  if (row + name_field::count >= table.size()) table.resize(row + name_field::count + 1);
  return table[row + field];
}

Any Noticeboard::read(NameId name, std::uint32_t field) const {
  const std::vector<Word>& table = outside_.tables[world_table::by_name];
  const std::size_t first = std::size_t{name} * name_field::count + field;
  Any value{};
  if (first + value.size() < table.size()) std::copy_n(&table[first], value.size(), value.begin());
  return value;
}

std::vector<Noticeboard::Notice> Noticeboard::all(std::uint32_t field) const {
  std::vector<Notice> notices;
  for (NameId name = 0; name < outside_.tables[world_table::by_name].size() / name_field::count; ++name) {
    if (read(name, field) != Any{}) notices.push_back({name, read(name, field)});
  }
  return notices;
}

void Noticeboard::propose(const Notice& entry) {
  Any& greatest = proposals_.try_emplace(entry.name, entry.value).first->second;
  if (std::is_gt(compare(entry.value, greatest, scene_.symbols))) greatest = entry.value;
}

std::vector<Noticeboard::Notice> Noticeboard::proposals() const {
  std::vector<Notice> notices;
  notices.reserve(proposals_.size());
  for (const auto& [name, value] : proposals_) notices.push_back({name, value});
  return notices;
}

bool Noticeboard::post(const Notice& event, bool is_from_host) {
  if (!scene_.heard_events.contains(event.name)) return true;
  std::uint32_t& count = posted_counts_[event.name];
  if (count == limits::events) return false;
  ++count;
  (is_from_host ? delivered_ : emitted_).push_back(event);
  return true;
}

void Noticeboard::settle_proposals() {
  for (const auto& [name, value] : proposals_) write(name, name_field::blackboard, value);
  proposals_.clear();
}

void Noticeboard::begin_step() {
  if (!proposals_.empty()) settle_proposals();
  if (delivered_.empty() && emitted_.empty()) return;
  showing_.swap(delivered_);
  showing_.insert(showing_.end(), emitted_.begin(), emitted_.end());
  emitted_.clear();
  posted_counts_.clear();
  std::ranges::stable_sort(showing_, {}, &Notice::name);

  std::vector<Word>& payloads = outside_.tables[world_table::payloads];
  payloads.clear();
  for (const Notice& event : showing_) {
    if (word(event.name, name_field::events)++ == 0)
      word(event.name, name_field::first_payload) = payloads.size() / any_part::count;
    payloads.insert(payloads.end(), event.value.begin(), event.value.end());
  }
  payloads.push_back(0);
}

void Noticeboard::end_step() {
  if (!proposals_.empty()) settle_proposals();
  for (const Notice& event : showing_) word(event.name, name_field::events) = 0;
  showing_.clear();
}

}  // namespace sparkjit
