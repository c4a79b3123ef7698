#include "property_columns.hpp"

#include <fmt/format.h>

namespace sparkjit {
namespace {

/// Those that an instance's frame or tint changes, and a block therefore shows.
constexpr std::array<std::pair<std::string_view, ColumnView BlockView::*>, 6> framed{
    {{"xpos", &BlockView::xpos},
     {"ypos", &BlockView::ypos},
     {"xvel", &BlockView::xvel},
     {"yvel", &BlockView::yvel},
     {"angle", &BlockView::angle},
     {"scale", &BlockView::scale}}};

const Schema& schema_of(Engine& engine, std::uint32_t place) {
  return place == 0 ? engine.scene().state().catalog.schema
                    : engine.simulations().effect(place).catalog.schema;
}

/// Calls `visit(first, count)` for each stretch of live lanes.
void for_each_stretch(std::uint32_t lanes, const std::uint64_t* live, auto visit) {
  if (live == nullptr) return visit(0, lanes);
  for (std::uint32_t word = 0; word < words_for(lanes); ++word) {
    for (std::uint64_t bits = live[word]; bits != 0; bits &= bits + (bits & -bits)) {
      const int first = std::countr_zero(bits);
      visit(64 * word + first, std::countr_one(bits >> first));
    }
  }
}

}  // namespace

template <class Number>
std::size_t read_column(Engine& engine, std::size_t list, std::string_view name, std::span<Number> values) {
  const std::uint64_t count = engine.views().count(list);
  const std::optional<PropertyId> id =
      find_number(schema_of(engine, engine.simulations().list(list).place), name);
  if (count > values.size())
    throw Error(fmt::format("the list has {} sprites, but there is room for {}", count, values.size()));
  const std::string folded = fold_case(name);
  const auto* const shown = std::ranges::find(framed, folded, [](const auto& entry) { return entry.first; });
  const std::size_t tint = std::ranges::find(property::tint_names, folded) - property::tint_names.begin();
  const Attribute unused = id ? Attribute{} : unused_attribute(folded);
  const std::vector<Look>& looks = engine.simulations().stage().looks;

  Number* next = values.data();
  engine.views().visit(list, false, [&](const BlockView& block, const SpriteRun& run) {
    const bool is_tint = tint < property::tint_names.size();
    if (is_tint && block.tint.empty())
      return run.for_each_live([&](std::uint32_t lane) {
        *next++ = float_of(starting_value(unused, looks[block.look.bits(lane)]));
      });
    const ColumnView column = shown != framed.end() ? block.*shown->second
                              : is_tint             ? block.tint[tint]
                              : id                  ? run.property(*id)
                                                    : ColumnView{.base = unused.start, .is_float = true};
    for_each_stretch(block.lanes, block.live, [&](std::uint32_t first, std::uint32_t lanes) {
      if (column.is_float && column.width == 4) {
        next = std::transform(static_cast<const Word*>(column.array) + first,
                              static_cast<const Word*>(column.array) + first + lanes, next,
                              [](Word bits) { return float_of(bits); });
      } else {
        for (std::uint32_t lane = first; lane < first + lanes; ++lane)
          *next++ = static_cast<Number>(column[lane]);
      }
    });
  });
  return count;
}

template <class Number>
void write_column(Engine& engine, std::size_t list, std::string_view name, std::span<const Number> values) {
  const std::uint64_t count = engine.views().count(list);
  const Simulations::List& found = engine.simulations().list(list);
  std::optional<PropertyId> id = find_number(schema_of(engine, found.place), name);
  if (values.size() != count && values.size() != 1)
    throw Error(
        fmt::format("there are {} values, but the list needs one for all or one for each of {} sprites",
                    values.size(), count));
  const std::string folded = fold_case(name);
  if (found.place != 0 &&
      (std::ranges::count(framed, folded, [](const auto& entry) { return entry.first; }) > 0 ||
       std::ranges::count(property::tint_names, folded) > 0))
    throw Error(quote(name) +
                " of an effect's sprites depends on their instances: move or tint those instead");
  if (found.place != 0 && !id) throw Error("this effect does not use " + quote(name));
  if (count == 0) return;
  if (!id) id = engine.scene().sprites().use_property(name);

  const FloatMode mode;
  const Number* next = values.data();
  engine.simulations()[found.place].state().backend->edit(
      found.id, [&](const SpriteRun& run, RunEditor& editor) {
        const bool is_float = run.property(*id).is_float;
        Word* const words = editor.words(column::of(*id));
        for_each_stretch(run.lanes, run.live, [&](std::uint32_t first, std::uint32_t lanes) {
          if (values.size() == 1) return void(std::fill_n(words + first, lanes, to_word(*next, is_float)));
          const Number* const from = std::exchange(next, next + lanes);
          if (is_float) {
            std::transform(from, next, words + first,
                           [](Number value) { return bits_of(flush_denormal(static_cast<float>(value))); });
          } else {
            std::transform(from, next, words + first, [](Number value) { return to_word(value, false); });
          }
        });
        for (ColumnId past = *id; *id <= property::ypos && past < run.past.size(); past += 2)
          std::copy_n(words, run.lanes, editor.words(run.columns.size() + past));
        if (*id == property::frame)
          run.for_each_live([&](std::uint32_t lane) {
            words[lane] = reduced_frame(words[lane], run[column::frames].bits(lane));
          });
      });
}

template std::size_t read_column(Engine&, std::size_t, std::string_view, std::span<float>);
template std::size_t read_column(Engine&, std::size_t, std::string_view, std::span<double>);
template void write_column(Engine&, std::size_t, std::string_view, std::span<const float>);
template void write_column(Engine&, std::size_t, std::string_view, std::span<const double>);

}  // namespace sparkjit
