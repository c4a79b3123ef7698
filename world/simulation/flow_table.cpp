#include "flow_table.hpp"

namespace sparkjit {

void FlowTable::lay_out(Word sets, Word own_rows, Word set_rows) {
  std::vector<Word>& table = tables_[world_table::flows];
  const std::size_t old_stride = std::size_t{size(size_field::flow_set_rows)} * flow_field::count,
                    stride = std::size_t{set_rows} * flow_field::count;
  if (own_rows != size(size_field::flows) || stride != old_stride) {
    const std::vector<Word> old = std::exchange(table, {0});
    for (std::size_t first = 0; first + 1 < old.size(); first += old_stride) {
      table.resize(table.size() + stride);
      std::copy_n(&old[first], size(size_field::flows) * flow_field::count, table.end() - 1 - stride);
      // The levels' rows stay at the end of the set, if there are as many as before.
      const std::size_t level_words = old_stride - size(size_field::flows) * flow_field::count;
      if (level_words == stride - own_rows * flow_field::count)
        std::copy_n(old.begin() + first + old_stride - level_words, level_words,
                    table.end() - 1 - level_words);
    }
    for (Word level = 0; level < size(size_field::levels); ++level)
      size(size_field::first_of_levels + 2 * level) += own_rows - size(size_field::flows);
    size(size_field::flows) = own_rows;
    size(size_field::flow_set_rows) = set_rows;
  }
  table.resize(std::max(table.size(), sets * stride + 1));
}

void FlowTable::write(Word set, Word first_row, Word rows, const Flows& flows) {
  Word* to = tables_[world_table::flows].data() +
             (std::size_t{set} * size(size_field::flow_set_rows) + first_row) * flow_field::count;
  std::fill_n(to, rows * flow_field::count, 0);
  for (const Flow& flow : flows.all()) to = std::ranges::copy(flow.fields, to).out;
}

void FlowTable::show(const Instance& instance) {
  const Word own_rows = std::max<Word>(size(size_field::flows), instance.flows.all().size());
  lay_out(set_of(instance.slot) + 1, own_rows,
          size(size_field::flow_set_rows) + own_rows - size(size_field::flows));
  write(set_of(instance.slot), 0, own_rows, instance.flows);
}

void FlowTable::show_levels(InstanceTable& instances, std::size_t count, const Levels& flows_of) {
  if (count == 0 && size(size_field::levels) == 0) return;
  const auto for_each_set = [&](auto visit) {
    has_own_sets_ ? instances.for_each_live(visit) : visit(instances.oldest_live());
  };
  std::array<Word, limits::effect_nesting> rows{};
  Word set_rows = size(size_field::flows);
  for (std::size_t level = 0; level < count; ++level) {
    for_each_set([&](const Instance& instance) {
      rows[level] = std::max<Word>(rows[level], flows_of(instance, level).all().size());
    });
    set_rows += rows[level];
  }
  lay_out(set_of(instances.slots.size() - 1) + 1, size(size_field::flows), set_rows);
  size(size_field::levels) = count;
  for (Word level = 0, first = size(size_field::flows); level < count; first += rows[level++]) {
    size(size_field::first_of_levels + 2 * level) = first;
    size(size_field::first_of_levels + 2 * level + 1) = rows[level];
    for_each_set([&](const Instance& instance) {
      write(set_of(instance.slot), first, rows[level], flows_of(instance, level));
    });
  }
}

}  // namespace sparkjit
