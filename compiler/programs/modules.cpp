#include "modules.hpp"

#include <algorithm>

namespace sparkjit::motion {
namespace {

ProgramId check_forms(std::vector<Datum> source, Request request, Draft& draft, Diagnostics& diagnostics,
                      const Definitions* library = nullptr) {
  Definitions own;
  const std::vector<Datum> forms = take_definitions(std::move(source), own, diagnostics);
  request.forms = forms;
  request.own = &own;
  const ProgramId program = draft.check_motion(request, diagnostics, library);
  draft.check_definitions(&own, diagnostics, library);
  return program;
}

}  // namespace

ProgramId check_source(const Snippet& snippet, const Request& request, Draft& draft,
                       Diagnostics& diagnostics) {
  return check_forms(read(snippet, diagnostics), request, draft, diagnostics);
}

ProgramId check_with_library(const Snippet& snippet, std::size_t library_bytes, const Request& request,
                             Draft& draft, Diagnostics& diagnostics) {
  std::vector<Datum> library_forms, own;
  for (Datum& form : read(snippet, diagnostics))
    (form.place.offset < library_bytes ? library_forms : own).push_back(std::move(form));
  Definitions library;
  take_definitions(std::move(library_forms), library, diagnostics);
  return check_forms(std::move(own), request, draft, diagnostics, &library);
}

std::vector<Datum> declare_module(const std::string& name, const Snippet& snippet, Definitions& shared,
                                  Diagnostics& diagnostics) {
  return take_definitions(read(snippet, diagnostics), shared, diagnostics, name);
}

std::vector<Launch> check_launches(Forms forms, Draft& draft, Diagnostics& diagnostics) {
  std::vector<Launch> launches;
  for (const Datum& form : forms) {
    Request request{.forms = {&form, 1}, .role = Role::level_wide};
    NameId target = 0;
    if (form.head() == "bind" && !draft.shared().contains("bind")) {
      if (form.items.size() < 2 || form.items[1].text.empty()) {
        diagnostics.add(form.place, "a targeted program is (bind sprite form...)");
        continue;
      }
      Symbols& symbols = draft.symbols();
      target = symbols.intern(form.items[1].text);
      if (std::optional<std::string> fault =
              symbols.is_outer(target) ? symbols.fault_if_outer(target) : symbols.fault_as_sprite(target))
        diagnostics.add(form.items[1].place, std::move(*fault));
      request = {.forms = Forms(form.items).subspan(2),
                 .role = Role::targeted,
                 .body = draft.facts().body_of_sprite(target)};
    }
    launches.push_back({draft.check_motion(request, diagnostics), target});
  }
  return launches;
}

void check_lone_source(const Snippet& snippet, Draft& draft, Diagnostics& diagnostics) {
  std::vector<Datum> forms = declare_module("", snippet, draft.change_shared(), diagnostics);
  const auto binds =
      std::ranges::stable_partition(forms, [](const Datum& form) { return form.head() != "bind"; });
  draft.check_motion({.forms = {forms.begin(), binds.begin()}}, diagnostics);
  check_launches({binds.begin(), binds.end()}, draft, diagnostics);
  draft.check_definitions(nullptr, diagnostics);
}

}  // namespace sparkjit::motion
