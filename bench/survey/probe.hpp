#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sparkjit/world.hpp"

namespace sparkjit::survey {

/// One thing to time, at each size and on each back end.
struct Probe {
  std::string name;
  std::function<std::string(int size)> scene;
  /// What is timed. It is told how often it has been done.
  std::function<void(World&, int round)> act = [](World& world, int) { world.step(); };
  std::function<void(World&, int size)> prepare = [](World&, int) {};
  std::vector<int> sizes{100, 100'000, 10'000'000};
};

/// `size` sprites in the list `all`, with those further keys, among one of everything that a program can
/// name.
std::string crowd(int size, const std::string& keys);

std::vector<Probe> word_probes();
std::vector<Probe> call_probes();
std::vector<Probe> scene_probes();

}  // namespace sparkjit::survey
