#include "expander.hpp"

// Numbers and vectors. The words that take a fixed number of arguments are mostly in the prelude.
namespace sparkjit::motion {
namespace {

std::vector<Operand> numbers(const Use& use) {
  std::vector<Operand> values;
  values.reserve(use.arguments.size());
  for (std::size_t n = 0; n < use.arguments.size(); ++n) values.push_back(use.number_at(n));
  return values;
}

Term reduce(const Use& use, auto combine) {
  const std::vector<Operand> values = numbers(use);
  Operand result = values[0];
  for (std::size_t n = 1; n < values.size(); ++n) result = combine(result, values[n]);
  return Term::of(result);
}

template <Op op>
Term expand_arithmetic(const Use& use) {
  if (use.arguments.size() == 1 && op == Op::subtract)
    return Term::of(use.tree.subtract(number(0), use.number_at(0)));
  if (use.arguments.size() == 1 && op == Op::divide)
    return Term::of(use.tree.divide(number(1), use.number_at(0)));
  return reduce(use, [&](Operand a, Operand b) { return use.tree.compute(op, Kind::number, {a, b}); });
}

template <bool is_min>
Term expand_extreme(const Use& use) {
  return reduce(use, [&](Operand a, Operand b) {
    return use.tree.select(is_min ? use.tree.less(b, a) : use.tree.less(a, b), b, a);
  });
}

template <Op op>
Term expand_function(const Use& use) {
  return Term::of(use.tree.compute(op, Kind::number, numbers(use)));
}

template <Op op, bool reversed>
Term expand_order(const Use& use) {
  const std::vector<Operand> values = numbers(use);
  Operand holds = flag(true);
  for (std::size_t n = 1; n < values.size(); ++n) {
    holds = use.tree.both(
        holds,
        use.tree.compute(op, Kind::flag, {values[reversed ? n : n - 1], values[reversed ? n - 1 : n]}));
  }
  return Term::of(holds);
}

Term expand_equal(const Use& use) {
  const Term first = use[0];
  Operand same = flag(true);
  for (std::size_t n = 1; n < use.arguments.size(); ++n)
    same = use.tree.both(same, use.expander.types.equal(first, use[n]));
  return Term::of(same);
}

Term expand_random(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  const std::vector<Operand> ends = numbers(use);
  // A routine runs once, with a key of its own.
  const Operand runs = expander.context.routine != nullptr ? integer(0) : expander.sprite.run_count();
  const Operand unit = tree.compute(Op::random, Kind::number, {runs}, expander.sprite.next_draw());
  if (ends.size() < 2) return Term::of(ends.empty() ? unit : tree.multiply(unit, ends[0]));
  return Term::of(tree.add(tree.multiply(unit, tree.subtract(ends[1], ends[0])), ends[0]));
}

/// Straight lines through points, flat beyond the ends.
Term expand_curve(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  std::vector<Operand> values = numbers(use);
  if (values.size() % 2 == 0)
    values.insert(values.begin(), expander.call_prelude("%curve-input", {}).parts[0]);
  const Operand input = values[0];
  Operand result = values[2];
  for (std::size_t n = 3; n < values.size(); n += 2) {
    const Operand x0 = values[n - 2], y0 = values[n - 1], x1 = values[n], y1 = values[n + 1];
    if (tree.less(x1, x0).is(1))
      return expander.errors.fault("the points of 'curve' must be in rising order: x0 y0 x1 y1 ...");
    const Operand slope = tree.divide(tree.subtract(y1, y0), tree.subtract(x1, x0));
    const Operand between = tree.add(y0, tree.multiply(tree.subtract(input, x0), slope));
    result = tree.select(tree.less(input, x1), tree.select(tree.less(x0, input), between, result), y1);
  }
  return Term::of(result);
}

template <bool is_in_picture>
Term expand_vector(const Use& use) {
  const std::vector<Operand> parts = numbers(use);
  return Term::vector(parts[0], parts[1], parts.size() > 2 ? parts[2] : number(0), flag(is_in_picture));
}

template <std::size_t part>
Term expand_part(const Use& use) {
  return Term::of(use.expander.types.as_vector(use[0]).parts[part]);
}

template <Op op>
Term expand_vector_sum(const Use& use) {
  const bool negates = op == Op::subtract && use.arguments.size() == 1;
  Term sum = negates ? Term::vector(number(0), number(0)) : use.expander.types.as_vector(use[0]);
  for (std::size_t n = negates ? 0 : 1; n < use.arguments.size(); ++n) {
    const Term next = use.expander.types.as_vector(use[n]);
    for (std::size_t part = 0; part < in_picture; ++part)
      sum.parts[part] = use.tree.compute(op, Kind::number, {sum.parts[part], next.parts[part]});
    sum.parts[in_picture] = use.tree.either(sum.parts[in_picture], next.parts[in_picture]);
  }
  return sum;
}

/// The vector and the number may come in either order.
Term expand_scaled(const Use& use) {
  std::array terms{use[0], use[1]};
  if (terms[0].type == Type::number || terms[1].type == Type::vector) std::swap(terms[0], terms[1]);
  Term scaled = use.expander.types.as_vector(terms[0]);
  const Operand factor = use.expander.types.as_number(terms[1]);
  for (std::size_t part = 0; part < in_picture; ++part) {
    // A flat vector stays flat, even for an infinite factor, and its third part costs nothing.
    if (!scaled.parts[part].is(0)) scaled.parts[part] = use.tree.multiply(scaled.parts[part], factor);
  }
  return scaled;
}

Term expand_dot(const Use& use) {
  const Term a = use.expander.types.as_vector(use[0]), b = use.expander.types.as_vector(use[1]);
  std::optional<Operand> sum;
  for (std::size_t part = 0; part < in_picture; ++part) {
    if (a.parts[part].is(0) || b.parts[part].is(0)) continue;
    const Operand product = use.tree.multiply(a.parts[part], b.parts[part]);
    sum = sum ? use.tree.add(*sum, product) : product;
  }
  return Term::of(sum.value_or(number(0)));
}

Term expand_list(const Use& use) {
  Term list{Type::list};
  for (std::size_t n = 0; n < use.arguments.size(); ++n) {
    if (list.items.emplace_back(use[n]).type == Type::list)
      return use.expander.errors.fault(&use.arguments[n], "a list cannot hold another list");
  }
  return list;
}

constexpr std::array maths_built_ins{
    BuiltIn{"+", 1, many, expand_arithmetic<Op::add>},
    BuiltIn{"-", 1, many, expand_arithmetic<Op::subtract>},
    BuiltIn{"*", 1, many, expand_arithmetic<Op::multiply>},
    BuiltIn{"/", 1, many, expand_arithmetic<Op::divide>},
    BuiltIn{"min", 1, many, expand_extreme<true>},
    BuiltIn{"max", 1, many, expand_extreme<false>},
    BuiltIn{"%fused", 3, 3, expand_function<Op::fused>},
    BuiltIn{"abs", 1, 1, expand_function<Op::absolute>},
    BuiltIn{"sqrt", 1, 1, expand_function<Op::square_root>},
    BuiltIn{"floor", 1, 1, expand_function<Op::floor>},
    BuiltIn{"sin", 1, 1, expand_function<Op::sine>},
    BuiltIn{"cos", 1, 1, expand_function<Op::cosine>},
    BuiltIn{"noise", 1, 3, expand_function<Op::noise>},
    BuiltIn{"<", 2, many, expand_order<Op::less, false>},
    BuiltIn{"<=", 2, many, expand_order<Op::less_equal, false>},
    BuiltIn{">", 2, many, expand_order<Op::less, true>},
    BuiltIn{">=", 2, many, expand_order<Op::less_equal, true>},
    BuiltIn{"=", 2, many, expand_equal},
    BuiltIn{"==", 2, many, expand_equal},
    BuiltIn{"random", 0, 2, expand_random},
    BuiltIn{"curve", 2, many, expand_curve},
    BuiltIn{"vec", 2, 3, expand_vector<false>},
    BuiltIn{"world", 2, 3, expand_vector<true>},
    BuiltIn{"vec-x", 1, 1, expand_part<0>},
    BuiltIn{"vec-y", 1, 1, expand_part<1>},
    BuiltIn{"vec-z", 1, 1, expand_part<2>},
    BuiltIn{"%in-picture", 1, 1, expand_part<in_picture>},
    BuiltIn{"+v", 1, many, expand_vector_sum<Op::add>},
    BuiltIn{"-v", 1, many, expand_vector_sum<Op::subtract>},
    BuiltIn{"*v", 2, 2, expand_scaled},
    BuiltIn{"dot", 2, 2, expand_dot},
    BuiltIn{"list", 1, many, expand_list},
};

}  // namespace

std::span<const BuiltIn> maths_forms() { return maths_built_ins; }

}  // namespace sparkjit::motion
