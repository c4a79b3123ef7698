#include "precompiled.hpp"

#include <fmt/format.h>

#include "storage.hpp"
#include "variants.hpp"

namespace sparkjit::aot {
namespace {

constexpr std::string_view advice = "run 'sparkjit compile --emit obj' on a scene that has it";

class Finder final : public KernelCompiler {
 public:
  Finder(const sj_kernels& kernels, Isa isa) : kernels_(kernels), isa_(static_cast<std::uint64_t>(isa)) {}

  MachineCode compile(const ir::Variant& variant) override { return {find(variant)}; }

  void require(const SceneData& scene, CodeId first) const override {
    if (const std::uint32_t needed = Storage::layout_of(scene).properties; needed != kernels_.properties) {
      throw Error(fmt::format(
          "the kernels were compiled ahead of time for a scene whose sprites have {} properties, not {}",
          kernels_.properties, needed));
    }
    for_each_part(scene, first, [&](const LoweredPart& part) {
      if (find(part.wide_variant(true)) == nullptr) refuse(scene.programs, part.code);
    });
  }

 private:
  KernelFunction find(const ir::Variant& variant) const {
    const auto rows = std::ranges::equal_range(kernels_.rows(), key_of(variant), {}, &sj_kernels::Row::key);
    const auto row = std::ranges::find(rows, isa_, &sj_kernels::Row::isa);
    return row != rows.end() ? row->function : nullptr;
  }

  [[noreturn]] static void refuse(const Programs& programs, CodeId code) {
    ProgramId program = 1;
    while (programs[program].code != code) ++program;
    throw Error({programs[program].start.diagnose(fmt::format(
        "the kernels were compiled ahead of time from a scene without this program: {}", advice))});
  }

  const sj_kernels& kernels_;
  std::uint64_t isa_;
};

}  // namespace

sj_kernels header_for(const Layout& layout) {
  return {{"sparkjit " SPARKJIT_VERSION " format 2"}, layout.properties};
}

std::vector<Isa> instruction_sets_in(const sj_kernels& kernels) {
  if (kernels.maker != header_for({}).maker) {
    const std::string maker(kernels.maker.begin(), std::ranges::find(kernels.maker, '\0'));
    throw Error(fmt::format("the kernels were compiled by {}, but this is {}: compile them again",
                            maker.starts_with("sparkjit ") ? maker : "something else",
                            header_for({}).maker.data()));
  }
  std::vector<Isa> sets{Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon};
  // A scene without programs has no rows, and runs anywhere.
  if (kernels.row_count == 0) return sets;
  std::erase_if(sets, [&](Isa isa) {
    return std::ranges::count(kernels.rows(), static_cast<std::uint64_t>(isa), &sj_kernels::Row::isa) == 0;
  });
  return sets;
}

std::unique_ptr<KernelCompiler> make_finder(const sj_kernels& kernels, Isa isa, const SceneData& scene) {
  auto finder = std::make_unique<Finder>(kernels, isa);
  finder->require(scene, 0);
  return finder;
}

}  // namespace sparkjit::aot
