#include "jit.hpp"

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "emit_kernel.hpp"

namespace sparkjit::jit {
namespace {

/// LLVM's good register allocator takes quadratic time, which at this size is over a second.
constexpr std::size_t most_instructions_to_optimise = 30'000;

void check(llvm::Error error) {
  if (error) throw Error("cannot compile a kernel: " + llvm::toString(std::move(error)));
}

template <class Result>
Result check(llvm::Expected<Result> result) {
  check(result.takeError());
  return std::move(*result);
}

void initialize_targets() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
}

/// Code is made for a level of the architecture, not for this processor, so it is the same everywhere.
llvm::orc::JITTargetMachineBuilder target_for(Isa isa) {
  static std::once_flag initialized;
  std::call_once(initialized, initialize_targets);
  llvm::orc::JITTargetMachineBuilder target(
      llvm::Triple(isa == Isa::neon ? "aarch64-unknown-linux-gnu" : "x86_64-unknown-linux-gnu"));
  target.setCPU(isa == Isa::avx512 ? "x86-64-v4"
                : isa == Isa::avx2 ? "x86-64-v3"
                : isa == Isa::sse2 ? "x86-64"
                                   : "generic");
  target.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  target.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return target;
}

/// Adds the code to a module.
using Filler = std::function<void(llvm::Module&)>;

/// Setting LLVM's passes up takes a quarter as long as running them on a small kernel, so they are kept.
class CodeGenerator {
 public:
  CodeGenerator(Isa isa, llvm::CodeGenFileType type,
                llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Less)
      : machine_(check(target_for(isa).setCodeGenOptLevel(level).createTargetMachine())) {
    machine_->addPassesToEmitFile(passes_, stream_, nullptr, type);
  }

  std::unique_ptr<llvm::Module> make_module(const std::string& name, const Filler& fill) {
    auto module = std::make_unique<llvm::Module>(name, context_);
    module->setDataLayout(machine_->createDataLayout());
    module->setTargetTriple(machine_->getTargetTriple().str());
    fill(*module);
    std::string fault;
    llvm::raw_string_ostream stream(fault);
    if (llvm::verifyModule(*module, &stream))
      throw std::logic_error("sparkjit made a malformed kernel: " + fault);
    return module;
  }

  std::string make_file(const std::string& name, const Filler& fill) {
    bytes_.clear();
    passes_.run(*make_module(name, fill));
    return std::string(bytes_);
  }

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  llvm::SmallString<0> bytes_;
  llvm::raw_svector_ostream stream_{bytes_};
  llvm::legacy::PassManager passes_;
};

Filler one_kernel(const std::string& name, const ir::Variant& variant, Isa isa) {
  return [&name, &variant, isa](llvm::Module& module) { emit_kernel(module, name, variant, isa); };
}

/// Returns the kernel's `sj_kernels::Row`.
llvm::Constant* add_row(llvm::Module& module, std::uint64_t key, const ir::Variant& variant, Isa isa) {
  const std::string cpu = target_for(isa).getCPU(), name = fmt::format("kernel.{:016x}.{}", key, cpu);
  emit_kernel(module, name, variant, isa);
  llvm::Function* const function = module.getFunction(name);
  function->setLinkage(llvm::Function::InternalLinkage);
  function->addFnAttr("target-cpu", cpu);
  llvm::Type* const word = llvm::Type::getInt64Ty(module.getContext());
  return llvm::ConstantStruct::getAnon({llvm::ConstantInt::get(word, key),
                                        llvm::ConstantInt::get(word, static_cast<std::uint64_t>(isa)),
                                        function});
}

void add_table(llvm::Module& module, const ObjectContents& contents) {
  sj_kernels header = contents.header;
  header.row_count = contents.variants.size() * contents.instruction_sets.size();
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof header>>(header);
  std::vector<llvm::Constant*> fields{llvm::ConstantDataArray::get(module.getContext(), bytes)};
  for (const auto& [key, variant] : contents.variants) {
    for (const Isa isa : contents.instruction_sets) fields.push_back(add_row(module, key, variant, isa));
  }
  llvm::Constant* const value = llvm::ConstantStruct::getAnon(fields);
  if (module.getNamedValue(contents.symbol) != nullptr)
    throw Error("the kernels themselves use the symbol " + contents.symbol + ": choose another");
  auto* const table =
      llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(contents.symbol, value->getType()));
  table->setInitializer(value);
  table->setConstant(true);
  table->setAlignment(llvm::Align(alignof(sj_kernels::Row)));
}

class Compiler final : public KernelCompiler {
 public:
  explicit Compiler(Isa isa) : isa_(isa) {}

  /// The first variant of a shape keeps its constants in its code. All later ones share one more function.
  MachineCode compile(const ir::Variant& variant) override {
    if (++requests_ > shapes_after_pruning_ / 4 + 256) prune();
    ir::Variant shape = variant;
    std::vector<Word> parameters = ir::lift_constants(shape);
    const auto entry = shapes_.try_emplace(std::move(shape)).first;
    auto& [first, shared, first_parameters] = entry->second;
    if (const std::shared_ptr<Loaded> same = parameters == first_parameters ? first.lock() : nullptr)
      return {same->function, same, {}, false};
    std::shared_ptr<Loaded> code = shared.lock();
    if (code) return {code->function, code, std::move(parameters), false};
    if (first.expired()) {
      first = code = load(variant);
      first_parameters = std::move(parameters);
      return {code->function, code};
    }
    shared = code = load(entry->first);
    return {code->function, code, std::move(parameters)};
  }

 private:
  struct Loaded {
    explicit Loaded(llvm::orc::JITDylib& library) : tracker(library.createResourceTracker()) {}
    Loaded(const Loaded&) = delete;
    Loaded& operator=(const Loaded&) = delete;
    ~Loaded() { llvm::consumeError(tracker->remove()); }

    llvm::orc::ResourceTrackerSP tracker;
    KernelFunction function = nullptr;
  };

  struct Shape {
    std::weak_ptr<Loaded> first, shared;
    std::vector<Word> first_parameters;
  };

  /// LLVM also keeps each constant and symbol that it has met.
  void prune() {
    std::erase_if(shapes_, [](const auto& entry) {
      return entry.second.first.expired() && entry.second.shared.expired();
    });
    shapes_after_pruning_ = shapes_.size();
    requests_ = 0;
    generator_.reset();
    jit_->getExecutionSession().getSymbolStringPool()->clearDeadEntries();
  }

  std::shared_ptr<Loaded> load(const ir::Variant& variant) {
    if (!jit_) {
      jit_ = check(llvm::orc::LLJITBuilder()
                       .setJITTargetMachineBuilder(target_for(isa_))
                       .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                       .create());
      // It would print them.
      jit_->getExecutionSession().setErrorReporter(
          [this](llvm::Error error) { cause_ = llvm::toString(std::move(error)); });
    }
    const std::string name = "kernel" + std::to_string(kernels_++);
    auto code = std::make_shared<Loaded>(jit_->getMainJITDylib());
    check(
        jit_->addObjectFile(code->tracker, llvm::MemoryBuffer::getMemBufferCopy(make_object(name, variant))));
    llvm::Expected<llvm::orc::ExecutorAddr> address = jit_->lookup(name);
    if (!address && !cause_.empty()) {
      llvm::consumeError(address.takeError());
      throw Error("cannot load a kernel: " + std::exchange(cause_, {}));
    }
    code->function = check(std::move(address)).toPtr<KernelFunction>();
    return code;
  }

  std::string make_object(const std::string& name, const ir::Variant& variant) {
    constexpr auto object = llvm::CodeGenFileType::ObjectFile;
    const Filler fill = one_kernel(name, variant, isa_);
    if (variant.function.code.size() > most_instructions_to_optimise)
      return CodeGenerator(isa_, object, llvm::CodeGenOptLevel::None).make_file(name, fill);
    if (!generator_) generator_.emplace(isa_, object);
    return generator_->make_file(name, fill);
  }

  Isa isa_;
  std::string cause_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  std::optional<CodeGenerator> generator_;
  std::map<ir::Variant, Shape> shapes_;
  std::uint64_t kernels_ = 0, requests_ = 0, shapes_after_pruning_ = 0;
};

}  // namespace

std::unique_ptr<KernelCompiler> make_compiler(Isa isa) {
  using Memory = llvm::sys::Memory;
  std::error_code error;
  const llvm::sys::OwningMemoryBlock page(
      Memory::allocateMappedMemory(1, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  if (!error) error = Memory::protectMappedMemory(page.getMemoryBlock(), Memory::MF_READ | Memory::MF_EXEC);
  return error ? nullptr : std::make_unique<Compiler>(isa);
}

std::string llvm_text(const std::string& name, const ir::Variant& variant, Isa isa) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  CodeGenerator(isa, llvm::CodeGenFileType::Null)
      .make_module(name, one_kernel(name, variant, isa))
      ->print(stream, nullptr);
  return text;
}

std::string assembly_text(const std::string& name, const ir::Variant& variant, Isa isa) {
  return CodeGenerator(isa, llvm::CodeGenFileType::AssemblyFile)
      .make_file(name, one_kernel(name, variant, isa));
}

std::string object_file(const ObjectContents& contents) {
  return CodeGenerator(contents.instruction_sets[0], llvm::CodeGenFileType::ObjectFile)
      .make_file(contents.symbol, [&](llvm::Module& module) { add_table(module, contents); });
}

std::string llvm_version() { return LLVM_VERSION_STRING; }

std::string processor_name() { return llvm::sys::getHostCPUName().str(); }

}  // namespace sparkjit::jit
