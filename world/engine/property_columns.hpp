#pragma once

// One property of a whole list, in draw order. `Number` is float or double.

#include "engine.hpp"

namespace sparkjit {

/// Returns the length of the list.
template <class Number>
std::size_t read_column(Engine& engine, std::size_t list, std::string_view name, std::span<Number> values);

template <class Number>
void write_column(Engine& engine, std::size_t list, std::string_view name, std::span<const Number> values);

}  // namespace sparkjit
