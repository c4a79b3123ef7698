#include <sys/mman.h>
#include <unistd.h>

#include <deque>

#include "comparison.hpp"
#include "effect.hpp"
#include "evaluator.hpp"
#include "jit.hpp"
#include "random_scene.hpp"
#include "sparkjit/inspect.hpp"
#include "support.hpp"

// Sanitizers do not see generated code. So here each array that a kernel is given is cut to the size that
// kernel_abi.hpp promises, and moved against a page that may not be touched.
namespace sparkjit::test {
namespace {

/// A copy of some bytes, which go back when it ends.
class Fenced {
 public:
  Fenced(const void* original, std::size_t bytes, bool at_end, bool is_written)
      : original_(is_written ? const_cast<void*>(original) : nullptr), bytes_(bytes) {
    const std::size_t page = sysconf(_SC_PAGESIZE), inner = (bytes + page - 1) / page * page;
    mapped_bytes_ = inner + 2 * page;
    mapped_ =
        static_cast<std::byte*>(mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(mapped_ + page, inner, PROT_READ | PROT_WRITE);
    data = mapped_ + page + (at_end ? inner - bytes : 0);
    std::copy_n(static_cast<const std::byte*>(original), bytes, data);
    if (!is_written) mprotect(mapped_ + page, inner, PROT_READ);
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() {
    if (original_ != nullptr) std::copy_n(data, bytes_, static_cast<std::byte*>(original_));
    munmap(mapped_, mapped_bytes_);
  }

  std::byte* data;

 private:
  void* original_;
  std::byte* mapped_;
  std::size_t bytes_, mapped_bytes_;
};

struct FencedKernel {
  const ir::Variant& variant;
  const EvaluationPlan& plan;
  Evaluator evaluator;
  MachineCode code;  // Empty for the evaluator.
  std::uint32_t missing_lanes = 0;
  bool at_end = false;
};

/// One call of a kernel, on fenced copies.
class FencedCall : public KernelCall {
 public:
  FencedCall(const KernelCall& real, const FencedKernel& kernel)
      : KernelCall(real), real_(real), kernel_(kernel) {
    const ir::Function& function = kernel.variant.function;
    live = fence(live, (lanes + 63) / 64);
    marks = fence(marks, std::size_t{function.marks} * mask_words, true);
    parameters = fence(kernel.code.parameters.data(), kernel.code.parameters.size());
    ask = [](const KernelCall* call, std::uint32_t site, std::uint32_t bits, CallRow* rows) {
      const KernelCall& outer = static_cast<const FencedCall*>(call)->real_;
      outer.ask(&outer, site, bits, rows);
    };
    fence_columns();
    fence_tables();
    own_queues_.resize(function.queues.size());
    queue_copies_.resize(function.queues.size());
    queues = own_queues_.data();
    for (std::size_t n = 0; n < own_queues_.size(); ++n) fence_queue(n);
  }
  FencedCall(const FencedCall&) = delete;
  FencedCall& operator=(const FencedCall&) = delete;
  ~FencedCall() {
    for (const ir::ColumnUse& use : kernel_.variant.columns)
      real_.columns[use.column].base = columns[use.column].base;
    for (std::size_t n = 0; n < own_queues_.size(); ++n) real_.queues[n].count = queues[n].count;
  }

 private:
  template <class Item>
  Item* fence(Item* items, std::size_t count, bool is_written = false) {
    return reinterpret_cast<Item*>(
        copies_.emplace_back(items, count * sizeof(Item), kernel_.at_end, is_written).data);
  }

  void fence_columns() {
    const std::size_t padded =
        (lanes + widest_round - 1) / widest_round * widest_round - kernel_.missing_lanes;
    for (const ir::ColumnUse& use : kernel_.variant.columns) {
      own_columns_.resize(use.column + 1);
      Column& column = own_columns_[use.column] = columns[use.column];
      column.array = fence(static_cast<std::byte*>(column.array),
                           padded * static_cast<std::size_t>(std::max(use.before, use.after)), true);
    }
    columns = fence(own_columns_.data(), own_columns_.size(), true);
  }

  void fence_tables() {
    for (const ir::Instruction& instruction : kernel_.variant.function.code) {
      if (instruction.op != ir::Op::lookup) continue;
      own_tables_.resize(std::max<std::size_t>(own_tables_.size(), instruction.index + 1));
      const Table& table = tables[instruction.index];
      if (own_tables_[instruction.index].data == nullptr)
        own_tables_[instruction.index] = {fence(table.data, table.last + 1), table.last};
    }
    tables = fence(own_tables_.data(), own_tables_.size());
  }

  void fence_queue(std::size_t n) {
    const QueueBuffer& queue = real_.queues[n];
    queue_copies_[n] = std::make_unique<Fenced>(
        queue.data, sizeof(Word) * queue.capacity * kernel_.variant.function.queues[n].fields, kernel_.at_end,
        true);
    queues[n] = {reinterpret_cast<Word*>(queue_copies_[n]->data), queue.count, queue.capacity, grow, this};
  }

  static void grow(QueueBuffer* full) {
    FencedCall& call = *static_cast<FencedCall*>(full->owner);
    const std::size_t n = full - call.queues;
    call.queue_copies_[n].reset();
    QueueBuffer& queue = call.real_.queues[n];
    queue.count = full->count;
    queue.grow(&queue);
    call.fence_queue(n);
  }

  const KernelCall& real_;
  const FencedKernel& kernel_;
  std::vector<Column> own_columns_;
  std::vector<Table> own_tables_;
  std::vector<QueueBuffer> own_queues_;
  std::deque<Fenced> copies_;
  std::vector<std::unique_ptr<Fenced>> queue_copies_;
};

/// The stand-in finds its kernel through its parameters.
MachineCode stand_in_for(const std::shared_ptr<FencedKernel>& kernel) {
  using Address = std::array<Word, 2>;
  const auto stand_in = [](const KernelCall* real) {
    FencedKernel& found = *std::bit_cast<FencedKernel*>(Address{real->parameters[0], real->parameters[1]});
    found.at_end = !found.at_end;
    const FencedCall call(*real, found);
    found.code.function != nullptr ? found.code.function(&call) : found.evaluator.run(found.plan, call);
  };
  const auto address = std::bit_cast<Address>(kernel.get());
  return {stand_in, kernel, {address.begin(), address.end()}};
}

std::uint64_t fenced_hash(const std::string& text, Isa isa, bool compiles, int steps,
                          std::uint32_t missing_lanes = 0) {
  const std::unique_ptr<KernelCompiler> compiler = jit::make_compiler(isa);
  const Scene scene = Scene::parse(text, "scene.toml", random_scene_bridge());
  const auto hash_with = [&](BackendKind backend) {
    World world(scene, {.backend = backend, .isa = isa, .threads = 1});
    step(world, steps);
    return world.hash();
  };
  hash_with(BackendKind::evaluator);
  for (const auto& kernel : scene.data().kernels->all({isa})) {
    kernel->set_machine_code(stand_in_for(std::make_shared<FencedKernel>(
        FencedKernel{kernel->variant, kernel->plan, Evaluator(lane_ops(isa)),
                     compiles ? compiler->compile(kernel->variant) : MachineCode{}, missing_lanes})));
  }
  const std::uint64_t hash = hash_with(BackendKind::compiled);
  EXPECT_EQ(scene.data().kernels->costs().kernels, 0U) << "a kernel ran without fences";
  return hash;
}

TEST(GuardPages, KernelsStayInsideWhatTheyAreGiven) {
  for (std::uint32_t seed = 400; seed < 421; ++seed) {
    const int count = seed % 5 == 0 ? 256 + static_cast<int>(seed % 40) : static_cast<int>(seed % 70);
    const std::string scene = random_scene(seed, count);
    World reference(Scene::parse(scene, "scene.toml", random_scene_bridge()),
                    {.backend = BackendKind::interpreter});
    step(reference, 8);
    for (const Isa isa : system_info().instruction_sets) {
      for (const bool compiles : {true, false})
        EXPECT_EQ(fenced_hash(scene, isa, compiles, 8), reference.hash()) << seed;
    }
  }
}

TEST(GuardPages, CatchAKernelThatIsGivenOneLaneTooFew) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::string scene =
      "list = [{ name = 'all' }]\n[[sprite]]\nlists = ['all']\ncount = 64\nprogram = 'jitter xpos 3'";
  for (const bool compiles : {true, false})
    EXPECT_DEATH(fenced_hash(scene, system_info().instruction_sets.back(), compiles, 1, 1), "");
}

}  // namespace
}  // namespace sparkjit::test
