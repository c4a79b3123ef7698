#include "contenders.hpp"

#include <memory>

#include "peers/peers.hpp"
#include "results.hpp"

namespace sparkjit::bench {
namespace {

constexpr int largest_interpreted_size = 100'000;

using LoadScene = std::function<Scene()>;

Contender engine(const char* name, const LoadScene& load, int warm_steps, BackendKind backend,
                 unsigned threads) {
  return {name, [=] {
            const auto simulation = std::make_shared<EngineSimulation>(load(), backend, threads);
            simulation->warm(warm_steps);
            return [simulation] { simulation->step(); };
          }};
}

std::vector<Contender> engines(const LoadScene& load, int warm_steps, bool interpreted) {
  std::vector all = {engine(column::jit, load, warm_steps, BackendKind::compiled, 1),
                     engine(column::threads, load, warm_steps, BackendKind::compiled, 0),
                     engine(column::evaluator, load, warm_steps, BackendKind::evaluator, 1)};
  if (interpreted) all.push_back(engine(column::interpreter, load, warm_steps, BackendKind::interpreter, 1));
  return all;
}

Contender by_hand(const Peer& peer, int size, int warm_steps) {
  return {peer.name, [=] {
            const std::shared_ptr simulation = peer.start(scaled_scene(peer.workload, size).count);
            for (int i = 0; i < warm_steps; ++i) simulation->step();
            return [simulation] { simulation->step(); };
          }};
}

}  // namespace

std::vector<Contender> workload_contenders(const Workload& workload, int size) {
  const auto loader = [size](const char* name) { return [=] { return load_workload(name, size); }; };
  auto all = engines(loader(workload.name), workload.warm_steps, size <= largest_interpreted_size);
  if (workload.yardstick != nullptr) {
    all.push_back(
        engine(column::yardstick, loader(workload.yardstick), workload.warm_steps, BackendKind::compiled, 1));
    return all;
  }
  for (const Peer& peer : peers()) {
    if (peer.workload == workload.name) all.push_back(by_hand(peer, size, workload.warm_steps));
  }
  all.push_back({column::memory, [=] { return memory_sweep(workload.name, size); }});
  return all;
}

std::vector<Contender> scene_contenders(const std::filesystem::path& path, int warm_steps) {
  return engines([path] { return Scene::load(path); }, warm_steps, true);
}

}  // namespace sparkjit::bench
