#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "kernel.hpp"

namespace sparkjit {

/// Gives null if this process cannot have machine code made.
using CompilerMaker = std::unique_ptr<KernelCompiler> (*)(Isa);

/// The process's compilers, and a thread that runs while kernels wait for them.
class CompileThread {
 public:
  static CompileThread& of_process();

  /// Returns at once. A kernel that is freed before its turn is passed over.
  void request(const Kernel& kernel, Isa isa, CompilerMaker make_compiler);
  /// On the caller's thread. Does nothing if there is no compiler, and throws `Error` if that fails.
  void compile(const Kernel& kernel, Isa isa, CompilerMaker make_compiler);

  /// As the process ends. Kernels are evaluated from then on.
  static void stop_for_good();

 private:
  struct Request {
    std::weak_ptr<const Kernel> kernel;
    Isa isa;
    CompilerMaker make_compiler;
  };

  void serve();

  std::mutex queue_mutex_, compiler_mutex_;
  std::deque<Request> queue_;
  std::thread thread_;
  bool is_serving_ = false, is_stopped_ = false;
  std::map<Isa, std::unique_ptr<KernelCompiler>> compilers_;
};

}  // namespace sparkjit
