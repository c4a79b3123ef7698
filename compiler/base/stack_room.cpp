#include "stack_room.hpp"

#include <pthread.h>

#include <cstdint>

namespace sparkjit {

std::size_t stack_room() {
  thread_local const std::uintptr_t lowest = [] {
    void* address = nullptr;
    std::size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &address, &size);
      pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<std::uintptr_t>(address);
  }();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - lowest;
}

}  // namespace sparkjit
