#include <algorithm>

#include "expander.hpp"

// Flows and zones.
namespace sparkjit::motion {
namespace {

void set_flow(Expander& expander, Operand flow, std::uint32_t field, Operand value) {
  expander.sprite.links.changes_flows = true;
  expander.sprite.send({.channel = Channel::flow, .detail = field}, {flow, value});
}

Term expand_flow_source(const Use& use) {
  Expander& expander = use.expander;
  const Operand flow = use.name_at(0);
  const std::vector<const Datum*> given =
      expander.read_keywords(use.arguments.subspan(1),
                             {":kind", ":strength", ":at", ":direction", ":reach", ":size"}, "flow-source");
  expander.sprite.links.changes_flows = true;
  expander.sprite.send({Channel::flow_source}, {flow});
  constexpr std::array fields{flow_field::kind,        flow_field::strength, flow_field::x,
                              flow_field::direction_x, flow_field::reach,    flow_field::size};
  for (std::size_t n = 0; n < given.size(); ++n) {
    if (given[n] == nullptr) continue;
    Term value = fields[n] == flow_field::kind ? Term::of(expander.expand_name(*given[n], use.scope))
                                               : expander.expand(*given[n], use.scope);
    value.origin = given[n];
    if (fields[n] == flow_field::kind) value = expander.call_prelude("%flow-kind", {value});
    if (fields[n] == flow_field::direction_x) value = expander.call_prelude("%flow-direction", {value});
    if (fields[n] == flow_field::x || fields[n] == flow_field::direction_x) {
      value = expander.types.as_vector(value);
      set_flow(expander, flow, fields[n], value.parts[0]);
      set_flow(expander, flow, fields[n] + 1, value.parts[1]);
    } else {
      set_flow(expander, flow, fields[n], expander.types.as_number(value));
    }
  }
  return {};
}

Term expand_flow_move(const Use& use) {
  Expander& expander = use.expander;
  std::vector fields{use.name_at(0)};
  const Term path = use[1];
  if (path.type != Type::list && path.type != Type::unknown)
    return expander.errors.fault(&use.arguments[1], "expected points, such as (list (vec 0 0) (vec 80 0))");
  fields.push_back(use.number_at(2));
  for (const Term& item : path.items) {
    const Term point = expander.types.as_vector(item);
    fields.insert(fields.end(), {point.parts[0], point.parts[1]});
  }
  expander.sprite.links.changes_flows = true;
  expander.sprite.send({Channel::flow_path}, std::move(fields));
  return {};
}

Operand size_of(TreeBuilder& tree, Operand field) {
  return tree.lookup(world_table::sizes, field, Kind::integer);
}

Term row_of(Expander& expander, std::uint32_t table, Operand index) {
  TreeBuilder& tree = expander.tree;
  if (table == world_table::flows && expander.facts.has_instances()) {
    const Operand set = expander.sprite.start_of_run(*expander.schema.find("%flow-set"));
    index = tree.add(index, tree.multiply(set, size_of(tree, integer(size_field::flow_set_rows))));
  }
  return {Type::row,
          {integer(table),
           tree.multiply(index, integer(table == world_table::flows ? flow_field::names.size()
                                                                    : zone_field::names.size()))}};
}

/// Expands the arguments after `at`, with the one there bound to `row`.
void expand_with_row(const Use& use, std::size_t at, const Term& row) {
  Scope scope = use.expander.scopes.open_frame(use.scope);
  use.expander.scopes.bind(scope, use.arguments[at].word, row);
  use.expander.expand_body(use.arguments.subspan(at + 1), scope);
}

template <std::uint32_t table>
Term expand_each_row(const Use& use) {
  for_each_row(use.expander, table, [&](const Term& row) { expand_with_row(use, 0, row); });
  return {};
}

/// Over the scenes around an instance that have flows, from the inside out.
Term expand_each_level(const Use& use) {
  if (!use.expander.facts.has_instances()) return {};
  use.tree.each(size_of(use.tree, integer(size_field::levels)),
                [&](Operand level) { expand_with_row(use, 0, {Type::row, {level}}); });
  return {};
}

Term expand_each_flow_of_level(const Use& use) {
  TreeBuilder& tree = use.tree;
  const Operand sizes =
      tree.add(tree.multiply(use[0].parts[0], integer(2)), integer(size_field::first_of_levels));
  const Operand first = size_of(tree, sizes);
  tree.each(size_of(tree, tree.add(sizes, integer(1))), [&](Operand index) {
    expand_with_row(use, 1, row_of(use.expander, world_table::flows, tree.add(first, index)));
  });
  return {};
}

Term expand_level_field(const Use& use) {
  const Word field =
      std::ranges::find(level_field::names, use.arguments[1].word) - level_field::names.begin();
  const Operand row = use.tree.multiply(use[0].parts[0], integer(level_field::count));
  return Term::of(use.expander.sprite.clock(use.tree.add(row, integer(clock_field::first_of_levels + field)),
                                            Kind::number));
}

/// The prelude names fields as world_tables.hpp does.
Term expand_field(const Use& use) {
  const Term row = use[0];
  const std::uint32_t table = row.parts[0].value;
  const std::span<const std::string_view> names =
      table == world_table::flows ? std::span<const std::string_view>(flow_field::names) : zone_field::names;
  const std::string& word = use.arguments[1].word;
  const Operand field = integer(std::ranges::find(names, word) - names.begin());
  return Term::of(use.tree.lookup(table, use.tree.add(row.parts[1], field),
                                  word == "name" || word == "medium" ? Kind::name : Kind::number));
}

constexpr std::array field_built_ins{
    BuiltIn{"flow-source", 1, many, expand_flow_source},
    BuiltIn{"flow-move", 3, 3, expand_flow_move},
    BuiltIn{"%set-flow", 3, 3,
            [](const Use& use) {
              const Operand flow = use.name_at(0);
              set_flow(
                  use.expander, flow,
                  std::ranges::find(flow_field::names, use.arguments[1].word) - flow_field::names.begin(),
                  use.number_at(2));
              return Term{};
            }},
    BuiltIn{"%each-flow", 1, many, expand_each_row<world_table::flows>},
    BuiltIn{"%each-zone", 1, many, expand_each_row<world_table::zones>},
    BuiltIn{"%field", 2, 2, expand_field},
    BuiltIn{"%each-level", 1, many, expand_each_level},
    BuiltIn{"%each-flow-of", 2, many, expand_each_flow_of_level},
    BuiltIn{"%level", 2, 2, expand_level_field},
};

}  // namespace

void for_each_row(Expander& expander, std::uint32_t table, const std::function<void(const Term&)>& body) {
  TreeBuilder& tree = expander.tree;
  const bool is_flow = table == world_table::flows;
  const Operand rows = size_of(tree, integer(is_flow ? size_field::flows : size_field::zones));
  const auto expand_row = [&](Operand index) { body(row_of(expander, table, index)); };
  // Outside a loop, a flow's fields are read once for a whole block.
  const Operand unrolled = integer(is_flow ? std::min(expander.facts.scene_flows, 3U) : 0);
  for (Word row = 0; row < unrolled.value; ++row) expand_row(integer(row));
  tree.each(tree.subtract(rows, unrolled), [&](Operand index) { expand_row(tree.add(index, unrolled)); });
}

std::span<const BuiltIn> field_forms() { return field_built_ins; }

}  // namespace sparkjit::motion
