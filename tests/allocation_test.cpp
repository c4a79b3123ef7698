#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdlib>

#include "sparkjit/world.hpp"

// This replaces the heap's entry point to count its calls, so it is a program of its own.
namespace {

std::atomic<long> allocations = 0;

}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
// A sanitizer would otherwise supply this one, which then would not match `delete`.
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace {

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

TEST(Allocation, ASteadyFountainAllocatesNothing) {
  for (const char* const emitters : {"3", "1700", "166000"}) {
    sparkjit::World world(sparkjit::Scene::parse(std::string(R"(
list = [{ name = "emitters" }, { name = "sparks", blur = "followers" }]
[[sprite]]
name = "spark"
program = "add xpos xvel\nadd ypos yvel\nadd yvel 1\nce-lt 24\nl-remove sparks\ndestroy"
[[sprite]]
lists = ["emitters"]
program = "ce-jitter 3\nclone spark\nl-add sparks\njitter xvel 4\njitter yvel 3"
count = )") + emitters),
                          {.backend = sparkjit::BackendKind::compiled, .threads = 1});
    for (int n = 0; n < 600; ++n) world.step();
    const long allocations_before = allocations;
    [[maybe_unused]] const long faults_before = page_faults();
    EXPECT_GT(allocations_before, 0);
    for (int n = 0; n < 200; ++n) world.step();
    EXPECT_EQ(allocations - allocations_before, 0) << emitters;
    // Columns come from mapped slabs, which would show here. So would a sanitizer's own stacks.
#ifndef SPARKJIT_SANITIZED
    EXPECT_LT(page_faults() - faults_before, 10) << emitters;
#endif
  }
}

}  // namespace
