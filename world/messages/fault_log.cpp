#include "fault_log.hpp"

#include <algorithm>

#include "diagnostics.hpp"
#include "limits.hpp"

namespace sparkjit {

void FaultLog::add(const SourceLocation& place, const std::string& message) {
  Fault& fault = faults_[{place, place.snippet == nullptr ? message : ""}];
  if (fault.count++ == 0) fault.message = message;
  fault.last_met = ++clock_;
  if (faults_.size() > limits::faults)
    faults_.erase(
        std::ranges::min_element(faults_, {}, [](const auto& entry) { return entry.second.last_met; }));
}

std::vector<Diagnostic> FaultLog::diagnostics() const {
  std::vector<Diagnostic> all;
  for (const auto& [where, fault] : faults_) {
    if (!fault.shown) fault.shown = where.first.diagnose(fault.message);
    all.emplace_back(*fault.shown).count = fault.count;
  }
  sort_by_place(all);
  return all;
}

std::vector<SourceLocation> FaultLog::places() const {
  std::vector<SourceLocation> all;
  all.reserve(faults_.size());
  for (const auto& [where, fault] : faults_) all.push_back(where.first);
  return all;
}

}  // namespace sparkjit
