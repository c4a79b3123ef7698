#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sparkjit/bridge.hpp"
#include "sparkjit/error.hpp"
#include "sparkjit/options.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit {

struct Effect;

/// A value that the host sets and that motion programs read with `(param name)`.
struct Parameter {
  std::string name;
  float value = 0;
};

/// A checked scene file. It never changes, is cheap to copy, and can start any number of worlds.
class Scene {
 public:
  /// Throws `Error` with the faults found in the file and in the files that it names. Its programs,
  /// and those that its worlds load later, may use the words of `bridge`.
  static Scene load(const std::filesystem::path& path, const Bridge& bridge = {});
  /// The same for text in memory. `path` names it in errors, and other files are found beside it.
  static Scene parse(std::string text, const std::filesystem::path& path = "scene.toml",
                     const Bridge& bridge = {});

  const Stage& stage() const;
  /// The numbers under `[params]`, with their starting values.
  std::vector<Parameter> parameters() const;
  /// The scene file and every program and image that it read.
  const std::vector<std::filesystem::path>& files() const;

  /// Compiles now what worlds with these options would otherwise compile in the background, for the scene and
  /// its
  /// effects. It finds that by a trial of `trial_steps`, unless the host has given the scene words or
  /// commands.
  void prepare(const WorldOptions& options = {}, std::uint64_t trial_steps = 120) const;

  /// For the library's own use.
  const Effect& data() const { return *data_; }

 private:
  explicit Scene(std::shared_ptr<const Effect> data) : data_(std::move(data)) {}
  std::shared_ptr<const Effect> data_;
};

/// Checks a scene, or a program file on its own, where any sprite or list name is accepted.
/// Throws `Error` with the faults found.
void check_file(const std::filesystem::path& path);

}  // namespace sparkjit
