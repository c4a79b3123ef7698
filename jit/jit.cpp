#include "jit.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "emit_kernel.hpp"

namespace sparkjit::jit {
namespace {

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
  target.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  target.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return target;
}

llvm::orc::ThreadSafeModule make_module(const std::string& name, const ir::Variant& variant, Isa isa,
                                        const llvm::DataLayout& layout) {
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>(name, *context);
  module->setDataLayout(layout);
  module->setTargetTriple(target_for(isa).getTargetTriple().str());
  emit_kernel(*module, name, variant, isa);
  std::string fault;
  llvm::raw_string_ostream stream(fault);
  if (llvm::verifyModule(*module, &stream))
    throw std::logic_error("sparkjit made a malformed kernel: " + fault);
  return {std::move(module), std::move(context)};
}

class Compiler final : public KernelCompiler {
 public:
  explicit Compiler(Isa isa) : isa_(isa) {}

  KernelFunction compile(const ir::Variant& variant) override {
    if (!jit_) {
      jit_ = check(llvm::orc::LLJITBuilder()
                       .setJITTargetMachineBuilder(target_for(isa_))
                       .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                       .create());
    }
    const std::string name = "kernel" + std::to_string(kernels_++);
    check(jit_->addIRModule(make_module(name, variant, isa_, jit_->getDataLayout())));
    return check(jit_->lookup(name)).toPtr<KernelFunction>();
  }

 private:
  Isa isa_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  std::uint64_t kernels_ = 0;
};

}  // namespace

std::unique_ptr<KernelCompiler> make_compiler(Isa isa) { return std::make_unique<Compiler>(isa); }

std::string llvm_text(const std::string& name, const ir::Variant& variant, Isa isa) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  make_module(name, variant, isa, check(target_for(isa).getDefaultDataLayoutForTarget()))
      .withModuleDo([&](llvm::Module& module) { module.print(stream, nullptr); });
  return text;
}

std::string assembly_text(const std::string& name, const ir::Variant& variant, Isa isa) {
  const std::unique_ptr<llvm::TargetMachine> machine = check(target_for(isa).createTargetMachine());
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  make_module(name, variant, isa, machine->createDataLayout()).withModuleDo([&](llvm::Module& module) {
    llvm::legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
    passes.run(module);
  });
  return std::string(text);
}

std::string llvm_version() { return LLVM_VERSION_STRING; }

std::string processor_name() { return llvm::sys::getHostCPUName().str(); }

}  // namespace sparkjit::jit
