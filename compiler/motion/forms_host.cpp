#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// Words that the host defines.
namespace sparkjit::motion {
namespace {

constexpr std::array answer_kinds{Kind::flag, Kind::flag,   Kind::integer, Kind::integer,
                                  Kind::name, Kind::number, Kind::number,  Kind::number};

Type type_of(ValueType type) {
  switch (type) {
    case ValueType::nothing: return Type::nothing;
    case ValueType::number: return Type::number;
    case ValueType::boolean: return Type::flag;
    case ValueType::name: return Type::name;
    case ValueType::vector: return Type::vector;
    default: return Type::any;
  }
}

class HostCall {
 public:
  HostCall(const Use& use, std::uint32_t word)
      : use_(use),
        expander_(use.expander),
        tree_(use.tree),
        word_(word),
        signature_(expander_.facts.host_words[word]) {}

  Term expand() {
    if (signature_.owner_only && !expander_.request.is_owner) {
      return expander_.errors.fault(expander_.errors.form_name() +
                                    " reads something local, so only the program's owner may use it");
    }
    if (signature_.kind == WordKind::instant) return result(call(integer(0)));
    const Operand token = tree_.variable(integer(0));
    tree_.code().slots[token.value].is_token = true;
    const auto call_with_token = [&] { tree_.assign(token, call(token)[host_answer::token]); };
    if (signature_.kind == WordKind::hold) {
      hold(expander_, call_with_token);
      return {};
    }
    expander_.errors.check_may_wait();
    call_with_token();
    const Term value = expander_.types.as_any({}).copied(tree_);
    const auto is_busy = [&] {
      const std::vector<Operand> answers = ask({.channel = Channel::host_poll, .detail = word_}, {token});
      expander_.types.assign(value, any_of(answers));
      return answers[host_answer::busy];
    };
    tree_.sustain(true, is_busy, always, [] {});
    return result(value);
  }

 private:
  std::vector<Operand> call(Operand token) {
    Site site{.channel = Channel::host_word, .detail = word_};
    std::vector<Operand> arguments;
    for (std::size_t n = 0; n < use_.arguments.size(); ++n) add_argument(n, site, arguments);
    const auto [x, y] = expander_.sprite.position();
    const bool has_function =
        std::ranges::any_of(site.routines, [](const auto& routine) { return routine.has_value(); });
    const Operand seed = has_function ? tree_.compute(Op::seed, Kind::integer, {expander_.sprite.run_count()},
                                                      expander_.sprite.next_draw())
                                      : integer(0);
    arguments.insert(arguments.begin(),
                     {token, seed, expander_.context.fade ? expander_.context.fade() : number(1), x, y,
                      expander_.sprite.instance()});
    return ask(std::move(site), std::move(arguments));
  }

  void add_argument(std::size_t n, Site& site, std::vector<Operand>& fields) {
    const ValueType type = n < signature_.arguments.size() ? signature_.arguments[n] : *signature_.rest;
    const Term value = type == ValueType::name ? Term::of(use_.name_at(n)) : use_[n];
    site.routines.emplace_back();
    if (type != ValueType::function) {
      std::ranges::copy(expander_.types.as_any(expander_.types.as_type(value, type_of(type))).parts,
                        std::back_inserter(fields));
    } else if (value.type == Type::function) {
      std::ranges::copy(add_function(*value.closure, site.routines.back()), std::back_inserter(fields));
    } else if (value.type != Type::unknown) {
      expander_.errors.fault(&use_.arguments[n], "expected a function, such as (lambda (x) (* 2 x))");
    }
  }

  /// The host may pass anything, so each parameter is an any. Returns the values that it captures.
  std::vector<Operand> add_function(const Closure& closure, std::optional<std::uint32_t>& routine) {
    std::vector<Kind> kinds;
    for (const Parameter& parameter : closure.function.parameters) {
      if (parameter.fallback == nullptr) kinds.insert(kinds.end(), any_kinds.begin(), any_kinds.end());
    }
    auto [index, captures] =
        expander_.sprite.make_routine(in_host_function, kinds, [&](std::span<const Operand> inputs) {
          std::vector<Term> arguments;
          for (auto part = inputs.begin(); part != inputs.end(); part += any_part::count)
            arguments.push_back({Type::any, {part, part + any_part::count}});
          return expander_.types.as_any(expander_.apply(closure, std::move(arguments))).parts;
        });
    routine = index;
    return std::move(captures);
  }

  std::vector<Operand> ask(Site site, std::vector<Operand> fields) {
    std::vector<Operand> answers = expander_.sprite.call(std::move(site), std::move(fields), answer_kinds);
    tree_.when(answers[host_answer::failed], [&] {
      expander_.sprite.fail(expander_.errors.form_name() + " failed: ",
                            any_of(answers).parts[any_part::name]);
    });
    return answers;
  }

  static Term any_of(const std::vector<Operand>& answers) {
    return {Type::any, {answers.begin() + host_answer::value, answers.end()}};
  }
  Term result(const std::vector<Operand>& answers) { return result(any_of(answers)); }
  Term result(const Term& any) { return expander_.types.as_type(any, type_of(signature_.returns)); }

  const Use& use_;
  Expander& expander_;
  TreeBuilder& tree_;
  std::uint32_t word_;
  const Signature& signature_;
};

}  // namespace

Term expand_host_word(const Use& use, std::uint32_t word) { return HostCall(use, word).expand(); }

}  // namespace sparkjit::motion
