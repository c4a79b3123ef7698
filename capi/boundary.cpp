#include "boundary.hpp"

#include <cstdlib>
#include <cstring>

namespace sparkjit::capi {
namespace {

/// Inside a `catch`. The text lasts as long as the exception does.
std::pair<sj_status, const char*> classify() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return {failure.status, failure.what()};
  } catch (const Error& error) {
    return {SJ_REFUSED, error.what()};
  } catch (const std::bad_alloc&) {
    return {SJ_OUT_OF_MEMORY, "out of memory"};
  } catch (const std::exception& error) {
    return {SJ_INTERNAL_ERROR, error.what()};
  } catch (...) {
    return {SJ_INTERNAL_ERROR, "a callback threw an exception"};
  }
}

}  // namespace

sj_status caught(std::string& message) noexcept {
  const auto [status, reason] = classify();
  try {
    message = reason;
  } catch (const std::bad_alloc&) {
    message = "out of memory";  // Short enough to need none.
  }
  return status;
}

sj_status caught(char** message) noexcept {
  const auto [status, reason] = classify();
  if (message != nullptr) *message = strdup(reason);
  return status;
}

void refuse_null(const char* argument) { throw Failure(SJ_BAD_ARGUMENT, std::string(argument) + " is null"); }

Value to_value(const sj_value& value) {
  switch (constant(value.type, ValueType::vector, "the type of a value")) {
    case ValueType::number: return value.x;
    case ValueType::boolean: return value.x != 0;
    case ValueType::name: return std::string(text_of(value.name, "the name of a value"));
    case ValueType::vector: return Vector{value.x, value.y, value.z};
    default: return {};
  }
}

sj_value to_c(const Value& value) {
  if (std::holds_alternative<float>(value)) return {SJ_NUMBER, value.number()};
  if (std::holds_alternative<bool>(value)) return {SJ_BOOLEAN, value.boolean() ? 1.0F : 0.0F};
  if (std::holds_alternative<std::string>(value)) return {.type = SJ_NAME, .name = value.name().c_str()};
  if (const Vector* vector = std::get_if<Vector>(&value))
    return {SJ_VECTOR, (*vector)[0], (*vector)[1], (*vector)[2]};
  return {};
}

}  // namespace sparkjit::capi

const char* sj_version() { return SPARKJIT_VERSION; }
void sj_free(void* memory) { std::free(memory); }
