#include "jit.hpp"

// Takes the place of the other files of this folder in a library that is built without LLVM.
namespace sparkjit::jit {
namespace {

[[noreturn]] void refuse() { throw Error("this build of sparkjit has no JIT, so it cannot compile"); }

}  // namespace

std::unique_ptr<KernelCompiler> make_compiler(Isa /*isa*/) { return nullptr; }

std::string llvm_text(const std::string& /*name*/, const ir::Variant& /*variant*/, Isa /*isa*/) { refuse(); }
std::string assembly_text(const std::string& /*name*/, const ir::Variant& /*variant*/, Isa /*isa*/) {
  refuse();
}
std::string object_file(const ObjectContents& /*contents*/) { refuse(); }

std::string llvm_version() { return "none"; }
std::string processor_name() { return "unnamed"; }

}  // namespace sparkjit::jit
