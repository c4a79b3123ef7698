#include "command_feed.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "output.hpp"
#include "state_json.hpp"

namespace sparkjit::cli {

CommandFeed::CommandFeed(const std::string& path, std::uint64_t steps_made)
    : path_(path == "-" ? "<stdin>" : path), input_(path == "-" ? std::cin : file_), steps_made_(steps_made) {
  if (path == "-") return;
  file_.open(path, std::ios::binary);
  while (read_line()) continue;
  if (!file_.eof())
    throw Error({Diagnostic{.file = path,
                            .message = "cannot read this file: " + std::generic_category().message(errno)}});
  std::ranges::stable_sort(waiting_, {}, &Line::step);
}

bool CommandFeed::read_line() {
  Line line{.number = ++lines_read_};
  if (!std::getline(input_, line.text)) return false;
  if (line.text.find_first_not_of(" \t\r\xEF\xBB\xBF") == std::string::npos) return true;
  // Only "step" is read here. The world checks the rest, and says what is wrong with it.
  const auto only_step = [](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& parsed) {
    return depth <= 1 &&
           (event != nlohmann::json::parse_event_t::key || parsed == "step" || parsed == "command");
  };
  const nlohmann::json head = nlohmann::json::parse(line.text, only_step, false);
  if (head.is_object() && head.contains("step")) {
    const double step = head["step"].is_number() ? head["step"].get<double>() : -1;
    if (step < 0 || step >= 0x1p63 || std::floor(step) != step) {
      refuse(line, "\"step\" must be a whole number, 0 or more");
      return true;
    }
    line.step = static_cast<std::uint64_t>(step);
    if (steps_made_ > 0 && line.step <= steps_made_) return true;
  }
  if (head.is_object() && head.contains("command")) line.command = head["command"].dump();
  waiting_.push_back(std::move(line));
  return true;
}

bool CommandFeed::is_due(std::uint64_t step) {
  while (waiting_.empty() && read_line()) continue;
  return !waiting_.empty() && waiting_.front().step <= step;
}

void CommandFeed::run_due(World& world, std::uint64_t step) {
  for (; is_due(step); waiting_.pop_front()) {
    const Line& line = waiting_.front();
    std::string outcome;
    try {
      outcome = R"("result":)" + world.command(line.text);
    } catch (const Error& error) {
      const Diagnostic& first = error.diagnostics()[0];
      refuse(line, first.line > 0
                       ? fmt::format("in its source, at {}:{}: {}", first.line, first.column, first.message)
                       : first.message);
      outcome = R"("error":)" + as_json(error.what());
    }
    print(fmt::format(R"({{"before_step":{},"command":{},{}}})"
                      "\n",
                      step, line.command.empty() ? "null" : line.command, outcome));
  }
}

void CommandFeed::refuse(const Line& line, std::string message) {
  if (faults_.size() < Error::most_shown)
    faults_.push_back({path_, line.number, 1, std::move(message), fmt::format("{:.200}", line.text)});
}

}  // namespace sparkjit::cli
