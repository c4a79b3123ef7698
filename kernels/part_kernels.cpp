#include "part_kernels.hpp"

#include <algorithm>

namespace sparkjit {
namespace {

/// After this many, a part gets the one variant that fits any block.
constexpr std::size_t most_variants = 12;

}  // namespace

std::vector<PartId> parts_of(const Programs& programs, CodeId code) {
  std::vector<PartId> parts;
  for (std::uint32_t part = 0; part < count_parts(programs.code(code)); ++part) {
    for (const ScalarType scalar_type : {ScalarType::integers, ScalarType::floats}) {
      // A newborn holds what its prototype holds, which the host may change.
      if (is_kernel(programs.code(code), part) &&
          (part > 0 || scalar_type == programs.scalar_type_of_code(code)))
        parts.push_back({code, part, scalar_type});
    }
  }
  return parts;
}

PartKernels::PartKernels(const Catalog& catalog, PartId id, KernelTarget target,
                         std::shared_ptr<CompileCounters> counters)
    : part_(lower(catalog, id.code, id.part, id.scalar_type)),
      repeats_(id.part == 0),
      target_(target),
      counters_(std::move(counters)),
      touched_(ir::touched_columns(part_.function)) {
  for (const ColumnId column : touched_) {
    const Attribute& attribute = catalog.schema[column];
    uses_.push_back({.column = column, .has_base = attribute.narrowest_array == Encoding::narrow});
    small_encodings_.push_back(attribute.is_usually_uniform ? Encoding::uniform : Encoding::wide);
  }
  for (const ir::Instruction& store : part_.function.code) {
    if (store.op == ir::Op::store && repeats_ && std::ranges::binary_search(part_.small_locals, store.index))
      byte_columns_.push_back(store.index);
  }
}

const Kernel& PartKernels::choose(std::vector<Encoding> encodings, std::uint32_t lanes) {
  const std::scoped_lock lock(mutex_);
  if (lanes < small_block) encodings = for_small_block(std::move(encodings), lanes);
  const bool with_bytes = lanes >= small_block;
  if (kernels_.size() >= most_variants && !by_encodings_[with_bytes].contains(encodings))
    encodings = encodings_of(StandardVariant::any);
  const Kernel& kernel = prefer_precompiled(find_or_make(encodings, with_bytes));
  if (lanes >= small_block) for_large_blocks_.insert(&kernel);
  return kernel;
}

const Kernel* PartKernels::find_compiled(std::span<const Encoding> encodings, std::uint32_t lanes) const {
  const std::scoped_lock lock(mutex_);
  const Kernel* best = nullptr;
  for (const std::shared_ptr<const Kernel>& kernel : kernels_) {
    const bool fits =
        kernel->machine_code() != nullptr &&
        (lanes < small_block || for_large_blocks_.contains(kernel.get())) &&
        std::ranges::equal(kernel->columns, encodings, std::greater_equal(), &ir::ColumnUse::before);
    if (fits && (best == nullptr || kernel->cost < best->cost)) best = kernel.get();
  }
  return best;
}

const Kernel& PartKernels::standard(StandardVariant variant) {
  const std::scoped_lock lock(mutex_);
  return find_or_make(encodings_of(variant));
}

std::vector<std::shared_ptr<const Kernel>> PartKernels::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<const Kernel>> kernels = kernels_;
  for (const std::shared_ptr<const Kernel>& general : kernels_) general->paths.add_kernels_to(kernels);
  return kernels;
}

std::vector<Encoding> PartKernels::encodings_of(StandardVariant variant) const {
  if (variant == StandardVariant::small) return small_encodings_;
  return std::vector(touched_.size(), variant == StandardVariant::any ? Encoding::wide : Encoding::uniform);
}

std::vector<Encoding> PartKernels::for_small_block(std::vector<Encoding> encodings, std::uint32_t lanes) {
  // A lone sprite's columns are those that its own variant has widened, or those of a block that shrank.
  if (lanes == 1 && repeats_ &&
      std::ranges::equal(find_or_make(encodings_of(StandardVariant::single)).columns, encodings,
                         std::greater_equal(), &ir::ColumnUse::before))
    return encodings_of(StandardVariant::single);
  for (std::size_t n = 0; n < encodings.size(); ++n)
    encodings[n] = encodings[n] != Encoding::uniform ? Encoding::wide : small_encodings_[n];
  return encodings;
}

const Kernel& PartKernels::find_or_make(const std::vector<Encoding>& encodings, bool with_bytes) {
  auto& known_kernels = by_encodings_[with_bytes];
  if (const auto known = known_kernels.find(encodings); known != known_kernels.end()) return *known->second;
  std::vector<ir::ColumnUse> columns = uses_;
  for (std::size_t n = 0; n < columns.size(); ++n) {
    columns[n].before = columns[n].after = encodings[n];
    columns[n].may_be_bytes = with_bytes && std::ranges::count(byte_columns_, columns[n].column) > 0;
  }
  ir::Variant variant = ir::specialise(part_.function, std::move(columns), repeats_);
  auto kernel =
      std::ranges::find_if(kernels_, [&](const auto& other) { return other->columns == variant.columns; });
  if (kernel == kernels_.end()) {
    const auto made = std::make_shared<Kernel>(part_, std::move(variant), target_, counters_);
    kernel = kernels_.insert(kernel, made);
    // These are what a block has once it has run.
    std::vector<Encoding> settled(encodings.size());
    std::ranges::transform(made->columns, settled.begin(), &ir::ColumnUse::before);
    known_kernels[settled] = made.get();
  }
  return *(known_kernels[encodings] = kernel->get());
}

/// Machine code for wider columns is faster than evaluating the exact variant.
// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): a kernel is never a temporary.
const Kernel& PartKernels::prefer_precompiled(const Kernel& exact) {
  if (target_.precompiled == nullptr || exact.machine_code() != nullptr) return exact;
  for (const StandardVariant variant : {StandardVariant::small, StandardVariant::any}) {
    const Kernel& wider = find_or_make(encodings_of(variant));
    if (wider.machine_code() != nullptr &&
        std::ranges::equal(wider.columns, exact.columns, std::greater_equal(), &ir::ColumnUse::before,
                           &ir::ColumnUse::before))
      return wider;
  }
  return exact;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

}  // namespace sparkjit
