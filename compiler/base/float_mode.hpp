#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace sparkjit {

/// While it lives, this thread rounds to nearest, takes denormals as zero and traps nothing, whatever
/// the host had set.
class FloatMode {
 public:
  FloatMode() : FloatMode(ours) {}
  /// Goes back to the host's mode instead, for code that is not ours.
  static FloatMode of_host() { return FloatMode(hosts_.value_or(get())); }

  ~FloatMode() {
    if (!has_changed_) return;
    set(before_);
    hosts_ = hosts_before_;
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
  explicit FloatMode(std::uint32_t wanted)
      : before_(get()), has_changed_(((before_ ^ wanted) & control_bits) != 0) {
    if (!has_changed_) return;
    hosts_before_ = std::exchange(hosts_, wanted == ours ? std::optional(before_) : std::nullopt);
    set(wanted);
  }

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

  /// The host's mode, while this thread is in another.
  static inline thread_local std::optional<std::uint32_t> hosts_;
  std::optional<std::uint32_t> hosts_before_;
  std::uint32_t before_;
  bool has_changed_;
};

}  // namespace sparkjit
