#include "processor.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>

#include "sparkjit/error.hpp"

namespace sparkjit {
namespace {

bool processor_has(Isa isa) {
  switch (isa) {
    case Isa::sse2: return HWY_ARCH_X86 != 0;
    case Isa::avx2: return (hwy::SupportedTargets() & HWY_AVX2) != 0;
    case Isa::avx512: return (hwy::SupportedTargets() & HWY_AVX3) != 0;
    case Isa::neon: return HWY_ARCH_ARM_A64 != 0;
    case Isa::native: break;
  }
  return true;
}

}  // namespace

std::string_view to_string(Isa isa) {
  constexpr std::array<std::string_view, 5> names{"native", "sse2", "avx2", "avx512", "neon"};
  return names[static_cast<std::size_t>(isa)];
}

std::string names_of(const std::vector<Isa>& sets) {
  std::vector<std::string_view> names(sets.size());
  std::ranges::transform(sets, names.begin(), [](Isa isa) { return to_string(isa); });
  return fmt::to_string(fmt::join(names, ", "));
}

std::vector<Isa> instruction_sets() {
  std::vector<Isa> sets{Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon};
  std::erase_if(sets, [](Isa isa) { return !processor_has(isa); });
  return sets;
}

Isa resolve(Isa isa) { return isa == Isa::native ? instruction_sets().back() : isa; }

Isa resolve_to_run(Isa isa) {
  if (!processor_has(isa))
    throw Error(fmt::format("this processor does not have {}; it has {}", to_string(isa),
                            names_of(instruction_sets())));
  return resolve(isa);
}

Isa resolve_for_drawing(Isa isa) {
  if (processor_has(Isa::sse2) && (hwy::SupportedTargets() & HWY_SSSE3) == 0)
    throw Error("drawing on the processor needs SSSE3, which this one does not have");
  return resolve_to_run(isa);
}

}  // namespace sparkjit
