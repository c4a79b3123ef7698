#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace sparkjit {

/// While it lives, this thread rounds to nearest, takes denormals as zero and traps nothing, whatever
/// the host had set.
class FloatMode {
 public:
  FloatMode() : host_(get()) {
    if ((host_ & control_bits) != ours) set(ours);
  }
  ~FloatMode() {
    if ((host_ & control_bits) != ours) set(host_);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint32_t control_bits = 0xFFC0;
  static constexpr std::uint32_t ours = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x40;  // And denormals-are-zero.
  static std::uint32_t get() { return _mm_getcsr(); }
  static void set(std::uint32_t mode) { _mm_setcsr(mode); }
#else
  static constexpr std::uint32_t control_bits = 0xFFFFFFFF;
  static constexpr std::uint32_t ours = 1U << 24;  // Flush-to-zero in AArch64's FPCR.
  static std::uint32_t get() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

  std::uint32_t host_;
};

}  // namespace sparkjit
