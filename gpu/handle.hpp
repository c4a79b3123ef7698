#pragma once

#include <vulkan/vulkan.h>

#include <string_view>
#include <utility>
#include <vector>

namespace sparkjit::gpu {

/// Throws `Error` for a failed call. `action` finishes the sentence "Vulkan could not ...".
void check(VkResult result, std::string_view action);

/// Owns one object of a device or an instance.
template <typename Parent, typename Object, auto Destroy>
class Handle {
 public:
  Handle() = default;
  Handle(Parent parent, Object object) : parent_(parent), object_(object) {}
  /// Makes the object with one of the `vkCreate...` functions.
  template <typename Create, typename Info>
  Handle(Parent parent, Create create, const Info& info, std::string_view action) : parent_(parent) {
    check(create(parent, &info, nullptr, &object_), action);
  }
  Handle(Handle&& other) noexcept : parent_(other.parent_), object_(std::exchange(other.object_, {})) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(parent_, other.parent_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != VK_NULL_HANDLE) Destroy(parent_, object_, nullptr);
  }

  operator Object() const { return object_; }
  /// For calls that take an array of one.
  const Object* address() const { return &object_; }

 private:
  Parent parent_{};
  Object object_{};
};

template <typename Object, auto Destroy>
using Owned = Handle<VkDevice, Object, Destroy>;

/// Calls one of Vulkan's listing functions twice: for the count, then for the items.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace sparkjit::gpu
