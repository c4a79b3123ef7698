#include "modules.hpp"

#include <algorithm>

namespace sparkjit::motion {

namespace {

ProgramId check_forms(std::vector<Datum> source, Request request, Catalog& catalog,
                      Diagnostics& diagnostics) {
  Definitions own;
  const std::vector<Datum> forms = take_definitions(std::move(source), own, diagnostics);
  request.forms = forms;
  request.own = &own;
  const ProgramId program = check_program(request, catalog, diagnostics);
  check_definitions(own, false, catalog, diagnostics);
  return program;
}

}  // namespace

ProgramId check_source(const Snippet& snippet, const Request& request, Catalog& catalog,
                       Diagnostics& diagnostics) {
  return check_forms(read(snippet, diagnostics), request, catalog, diagnostics);
}

ProgramId check_with_library(const Snippet& snippet, std::size_t library_bytes, const Request& request,
                             Catalog& catalog, Diagnostics& diagnostics) {
  std::vector<Datum> library, own;
  for (Datum& form : read(snippet, diagnostics))
    (form.place.offset < library_bytes ? library : own).push_back(std::move(form));
  // If this throws, the caller puts the catalog back.
  Definitions shared = std::exchange(catalog.shared, {});
  take_definitions(std::move(library), catalog.shared, diagnostics);
  const ProgramId program = check_forms(std::move(own), request, catalog, diagnostics);
  catalog.shared = std::move(shared);
  return program;
}

std::vector<Datum> declare_module(const std::string& name, const Snippet& snippet, Catalog& catalog,
                                  Diagnostics& diagnostics) {
  return take_definitions(read(snippet, diagnostics), catalog.shared, diagnostics, name);
}

std::vector<Launch> check_launches(Forms forms, Catalog& catalog, Diagnostics& diagnostics) {
  std::vector<Launch> launches;
  for (const Datum& form : forms) {
    Request request{.forms = {&form, 1}, .role = Role::level_wide};
    NameId target = 0;
    if (form.head() == "bind" && !catalog.shared.contains("bind")) {
      if (form.items.size() < 2 || form.items[1].text.empty()) {
        diagnostics.add(form.place, "a targeted program is (bind sprite form...)");
        continue;
      }
      target = catalog.symbols.intern(form.items[1].text);
      if (std::optional<std::string> fault = catalog.symbols.fault_as_sprite(target))
        diagnostics.add(form.items[1].place, std::move(*fault));
      request = {.forms = Forms(form.items).subspan(2),
                 .role = Role::targeted,
                 .body = catalog.body_of_sprite(target)};
    }
    launches.push_back({check_program(request, catalog, diagnostics), target});
  }
  return launches;
}

void check_lone_source(const Snippet& snippet, Catalog& catalog, Diagnostics& diagnostics) {
  std::vector<Datum> forms = declare_module("", snippet, catalog, diagnostics);
  const auto binds =
      std::ranges::stable_partition(forms, [](const Datum& form) { return form.head() != "bind"; });
  check_program({.forms = {forms.begin(), binds.begin()}}, catalog, diagnostics);
  check_launches({binds.begin(), binds.end()}, catalog, diagnostics);
  check_definitions(catalog.shared, true, catalog, diagnostics);
}

}  // namespace sparkjit::motion
