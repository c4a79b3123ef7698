#include "compile_thread.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "attempt.hpp"
#include "float_mode.hpp"

namespace sparkjit {

namespace {

/// LLVM's statics must not be destroyed while it compiles, and it makes some after any handler of ours is
/// set. The thread that calls `exit` destroys its own objects before any static.
void guard_exit() {
  thread_local const struct AtThreadExit {
    ~AtThreadExit() {
      if (gettid() == getpid()) CompileThread::stop_for_good();
    }
  } guard;
}

/// The main thread mostly loads the library, but may never run a world.
[[maybe_unused]] const bool is_guarded = (guard_exit(), true);

}  // namespace

CompileThread& CompileThread::of_process() {
  // Never destroyed, since a host's static world may outlive any static of ours.
  static auto* const instance = new CompileThread;
  return *instance;
}

void CompileThread::stop_for_good() {
  CompileThread& self = of_process();
  std::unique_lock lock(self.queue_mutex_);
  self.is_stopped_ = true;
  self.queue_.clear();
  std::thread thread = std::move(self.thread_);
  lock.unlock();
  if (thread.joinable()) thread.join();
}

void CompileThread::request(const Kernel& kernel, Isa isa, CompilerMaker make_compiler) {
  guard_exit();
  static const bool is_handled = std::atexit(stop_for_good) == 0;
  const std::scoped_lock lock(queue_mutex_);
  if (is_stopped_ || !is_handled) return;
  queue_.push_back({kernel.weak_from_this(), isa, make_compiler});
  if (is_serving_) return;
  if (thread_.joinable()) thread_.join();
  // The host's signals are not for this thread. If it cannot start, the next request tries again.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  is_serving_ = !attempt([&] { thread_ = std::thread(&CompileThread::serve, this); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // A batch thread never takes a core from the game just because it has woken.
  const sched_param no_priority{};
  if (is_serving_) pthread_setschedparam(thread_.native_handle(), SCHED_BATCH, &no_priority);
}

void CompileThread::serve() {
  for (std::unique_lock lock(queue_mutex_);; lock.lock()) {
    is_serving_ = !queue_.empty();
    if (!is_serving_) return;
    const Request request = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    // A kernel that cannot be compiled goes on being evaluated, with the same results.
    if (const auto kernel = request.kernel.lock())
      attempt([&] { compile(*kernel, request.isa, request.make_compiler); });
  }
}

void CompileThread::compile(const Kernel& kernel, Isa isa, CompilerMaker make_compiler) {
  const FloatMode mode;
  const std::scoped_lock lock(compiler_mutex_);
  if (kernel.machine_code() != nullptr) return;
  const auto start = std::chrono::steady_clock::now();
  std::unique_ptr<KernelCompiler>& compiler = compilers_[isa];
  if (!compiler) compiler = make_compiler(isa);
  if (!compiler) return;
  MachineCode code = compiler->compile(kernel.variant);
  kernel.counters->kernels += code.is_new ? 1 : 0;
  kernel.counters->nanoseconds += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  kernel.set_machine_code(std::move(code));
  // For an exit from another thread: this runs before the statics that the first kernel has made are
  // destroyed.
  [[maybe_unused]] static const int status = std::atexit(stop_for_good);
}

}  // namespace sparkjit
