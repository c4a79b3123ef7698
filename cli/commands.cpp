#include "commands.hpp"

#include <fmt/format.h>

#include "output.hpp"
#include "sparkjit/inspect.hpp"
#include "sparkjit/renderer.hpp"

namespace sparkjit::cli {
namespace {

void check(const std::vector<std::string>& files) {
  std::vector<Diagnostic> faults;
  for (const std::string& file : files) {
    try {
      check_file(file);
    } catch (const Error& error) {
      faults.insert(faults.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }
  if (!faults.empty()) throw Error(std::move(faults));
}

void info() {
  const SystemInfo system = system_info();
  std::vector<std::string_view> sets(system.instruction_sets.size());
  std::ranges::transform(system.instruction_sets, sets.begin(), [](Isa isa) { return to_string(isa); });
  print(fmt::format("sparkjit: {}\nCPU: {}, {} threads\ninstruction set: {} (has {})\nLLVM: {}\n",
                    system.version, system.processor, system.threads, sets.back(), fmt::join(sets, ", "),
                    system.llvm_version));
  const std::vector<std::string> devices = vulkan_devices();
  print(fmt::format("Vulkan device: {}\n", devices.empty() ? "none" : devices[0]));
  for (std::size_t index = 0; devices.size() > 1 && index < devices.size(); ++index)
    print(fmt::format("  --device {}: {}\n", index, devices[index]));
  print(fmt::format("draws on: {}\n", default_device()));
}

}  // namespace

void add_check_command(CLI::App& app) {
  const auto files = std::make_shared<std::vector<std::string>>();
  CLI::App& command = *app.add_subcommand("check", "Load scenes or programs and report their errors");
  command.add_option("files", *files, "Scene or program files")->required();
  command.callback([files] { check(*files); });
}

void add_info_command(CLI::App& app) {
  app.add_subcommand("info", "Show the CPU, instruction set, LLVM and drawing device in use")->callback(info);
}

}  // namespace sparkjit::cli
