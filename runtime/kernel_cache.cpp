#include "kernel_cache.hpp"

#include <algorithm>
#include <chrono>

namespace sparkjit {
namespace {

/// After this many, a part gets the one variant that fits any block.
constexpr std::size_t most_variants = 6;

/// Adds its lifetime to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  ~Stopwatch() {
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  double& seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

Kernel describe(const ir::Variant& variant) {
  Kernel kernel{.columns = variant.columns};
  for (const ir::Queue& queue : variant.function.queues) kernel.queues.push_back({queue, {}});
  for (ir::ValueId id = 0; id < variant.levels.size(); ++id) {
    const ir::Instruction& instruction = variant.function.code[id];
    const bool varies = variant.levels[id] != ir::Level::block;
    if (varies) kernel.cost += ir::info(instruction.op).cost;
    if (instruction.op == ir::Op::mark) kernel.mark_varies.push_back(varies);
    if (instruction.op == ir::Op::field) kernel.queues[instruction.index].field_varies.push_back(varies);
  }
  return kernel;
}

}  // namespace

std::vector<Form> wide_forms(std::span<const ColumnId> touched, bool with_indices) {
  std::vector<Form> forms(touched.size());
  std::ranges::transform(touched, forms.begin(), [&](ColumnId id) {
    return with_indices || !column::is_usually_uniform(id) ? Form::wide : Form::uniform;
  });
  return forms;
}

KernelCache::KernelCache(const Catalog& catalog, const Layout& layout, KernelCompiler& compiler)
    : catalog_(catalog), layout_(layout), compiler_(compiler) {}

const Kernel& KernelCache::kernel(CodeId code, std::uint32_t part, Numbers numbers, const Block& block) {
  const std::scoped_lock lock(mutex_);
  Entry& found = entry(code, part, numbers);
  // Newborns mostly come in the same forms as the last ones did.
  const auto is_as_before = [&](ColumnId id, Form form) { return block.columns[id].form == form; };
  if (found.last_kernel != nullptr && found.last_was_small == (block.lanes < small_block) &&
      std::ranges::equal(found.touched, found.last_forms, is_as_before))
    return *found.last_kernel;
  forms_.clear();
  for (const ColumnId id : found.touched) forms_.push_back(block.columns[id].form);
  found.last_kernel = nullptr;
  found.last_forms = forms_;
  const Kernel& chosen = choose(found, part, block);
  // A stand-in for a small block must not be handed to a large one with the same forms.
  found.last_was_small = block.lanes < small_block;
  return *(found.last_kernel = &chosen);
}

const Kernel& KernelCache::choose(Entry& found, std::uint32_t part, const Block& block) {
  if (const auto known = found.by_forms.find(forms_); known != found.by_forms.end()) return *known->second;

  // A small block gains too little from a variant of its own to pay for compiling one.
  const bool has_enough = found.kernels.size() >= most_variants;
  if (block.lanes < small_block || has_enough) {
    if (const Kernel* kernel = find_wide_enough(found)) return *kernel;
    for (std::size_t n = 0; n < forms_.size(); ++n) {
      if (has_enough || (block.lanes > 1 && !column::is_usually_uniform(found.touched[n])))
        forms_[n] = Form::wide;
    }
  }
  const Stopwatch stopwatch(costs_.seconds);
  const Kernel* const exact = compile(found, forms_, part == 0);
  return *(found.by_forms[forms_] = exact != nullptr ? exact : &fall_back(found, part == 0));
}

const Kernel& KernelCache::fall_back(Entry& entry, bool repeats) {
  for (const bool with_indices : {false, true}) {
    const std::vector<Form> forms = wide_forms(entry.touched, with_indices);
    if (!std::ranges::equal(forms, forms_, std::greater_equal())) continue;
    if (const Kernel* kernel = compile(entry, forms, repeats)) return *kernel;
  }
  throw std::logic_error("sparkjit has no kernel for a program that it accepted");
}

KernelCache::Entry& KernelCache::entry(CodeId code, std::uint32_t part, Numbers numbers) {
  if (code >= entries_.size()) entries_.resize(catalog_.programs.code_count());
  auto& entries = entries_[code];
  if (entries.empty()) entries.resize(2 * count_parts(catalog_.programs.code(code)));
  std::unique_ptr<Entry>& entry = entries[2 * part + static_cast<std::size_t>(numbers)];
  if (!entry) {
    const Stopwatch stopwatch(costs_.seconds);
    entry = std::make_unique<Entry>(Entry{lower(catalog_, code, part, numbers, layout_)});
    entry->touched = ir::touched_columns(entry->part.function);
  }
  return *entry;
}

const Kernel* KernelCache::find_wide_enough(const Entry& entry) const {
  for (const Kernel& kernel : entry.kernels) {
    if (std::ranges::equal(kernel.columns, forms_, std::greater_equal(), &ir::ColumnUse::before))
      return &kernel;
  }
  return nullptr;
}

const Kernel* KernelCache::compile(Entry& entry, std::span<const Form> forms, bool repeats) {
  std::vector<ir::ColumnUse> columns = ir::plan_columns(entry.part.function, forms, repeats);
  if (const auto same = std::ranges::find(entry.kernels, columns, &Kernel::columns);
      same != entry.kernels.end()) {
    return &*same;
  }
  const ir::Variant variant = ir::specialise(entry.part.function, std::move(columns));
  Kernel kernel = describe(variant);
  kernel.part = &entry.part;
  kernel.machine_code = compiler_.compile(variant);
  if (kernel.machine_code.function == nullptr) return nullptr;
  costs_.kernels += kernel.machine_code.is_new ? 1 : 0;
  return &entry.kernels.emplace_back(std::move(kernel));
}

}  // namespace sparkjit
