#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "host/common/labels.hpp"
#include "host/prepare/preparation.hpp"
#include "inandout/body.hpp"
#include "inandout/files.hpp"
#include "kernels/archive.hpp"
#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {
namespace {

using Path = std::filesystem::path;

void set_variables(Polytope& polytope, const std::vector<std::string>& names, const Input<double>& bounds,
                   const Input<double>& objective) {
  polytope.variables.clear();
  for (std::size_t j = 0; j < names.size(); ++j)
    polytope.variables.push_back(
        {names[j], bounds.data()[2 * j], bounds.data()[2 * j + 1], objective.data()[j]});
}

/// The matrix is in compressed sparse rows.
void add_constraints(Polytope& polytope, const std::vector<std::string>& names, const Input<double>& bounds,
                     const Input<std::int64_t>& starts, const Input<std::int64_t>& columns,
                     const Input<double>& values) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    Constraint constraint{names[i], {}, bounds.data()[2 * i], bounds.data()[2 * i + 1]};
    for (std::int64_t k = starts.data()[i]; k < starts.data()[i + 1]; ++k)
      constraint.terms.push_back({static_cast<int>(columns.data()[k]), values.data()[k]});
    polytope.constraints.push_back(std::move(constraint));
  }
}

nb::list to_texts(const std::vector<std::string>& names) {
  nb::list texts;
  for (const std::string& name : names) texts.append(to_text(name));
  return texts;
}

/// For pickles.
void transfer(Archive& archive, Polytope& polytope) {
  std::size_t variables = polytope.variables.size();
  std::size_t constraints = polytope.constraints.size();
  archive(variables, constraints, polytope.maximise, polytope.objective_constant,
          polytope.quadratic_objective);
  polytope.variables.resize(variables);
  polytope.constraints.resize(constraints);
  for (Variable& variable : polytope.variables)
    archive(variable.name, variable.lower, variable.upper, variable.objective);
  for (Constraint& row : polytope.constraints) archive(row.name, row.terms, row.lower, row.upper);
}

nb::bytes get_state(Polytope& polytope) {
  Archive archive;
  transfer(archive, polytope);
  return nb::bytes(archive.bytes().data(), archive.bytes().size());
}

void set_state(Polytope& unmade, const nb::bytes& state) {
  Archive archive(std::string(state.c_str(), state.size()));
  Polytope polytope;
  transfer(archive, polytope);
  new (&unmade) Polytope(std::move(polytope));
}

Output bounds_of(const Polytope& polytope) {
  std::vector<double> bounds;
  for (const Variable& variable : polytope.variables)
    bounds.insert(bounds.end(), {variable.lower, variable.upper});
  return to_array(std::move(bounds), polytope.variables.size(), 2);
}

void set_bounds(Polytope& polytope, std::size_t index, double lower, double upper) {
  Variable& variable = polytope.variables.at(index);
  variable.lower = lower;
  variable.upper = upper;
}

nb::tuple frame_of(const Body& body, Job& job) {
  const Frame& frame =
      *job.run([&] { return &prepare::dense_form(body, "a rounded body", Progress(job.control())).frame; });
  const auto [d, m, n] = std::array{frame.dimension, frame.facets(), frame.variables()};
  return nb::make_tuple(to_array(frame.normals, m, d), to_array(frame.offsets, m),
                        to_array(frame.basis, n, d), to_array(frame.shift, n));
}

void bind_body(nb::module_& module) {
  nb::class_<Body>(module, "Body")
      .def_static("prepare",
                  [](const Polytope& polytope, double tolerance, Job& job) {
                    return job.run([&] { return Body(polytope, job.control(), tolerance); });
                  })
      .def_static("is_saved", &Body::is_saved)
      .def_static("load", [](const Path& path,
                             Job& job) { return job.run([&] { return Body::load(path, job.control()); }); })
      .def("save", &Body::save, nb::call_guard<nb::gil_scoped_release>())
      .def("frame", frame_of)
      .def_prop_ro("polytope", &Body::polytope)
      .def_prop_ro("status", [](const Body& body) { return to_text(name_of(body.status())); })
      .def_prop_ro("diagnosis", [](const Body& body) { return to_text(body.diagnosis()); })
      .def_prop_ro("caveat", [](const Body& body) { return to_text(body.caveat()); })
      .def_prop_ro("dimension", &Body::dimension)
      .def_prop_ro("facets", &Body::facets);
}

}  // namespace

void bind_polytope(nb::module_& module) {
  nb::class_<Polytope>(module, "Polytope")
      .def(nb::init<std::size_t>())
      .def("copy", [](const Polytope& polytope) { return polytope; })
      .def_rw("maximise", &Polytope::maximise)
      .def_rw("objective_constant", &Polytope::objective_constant)
      .def_prop_ro("constraint_count", [](const Polytope& polytope) { return polytope.constraints.size(); })
      .def("__getstate__", get_state)
      .def("__setstate__", set_state)
      .def("names", [](const Polytope& polytope) { return to_texts(polytope.names()); })
      .def("notes", [](const Polytope& polytope) { return to_texts(polytope.notes); })
      .def("bounds", bounds_of)
      .def("set_variables", set_variables)
      .def("add_constraints", add_constraints)
      .def("set_bounds", set_bounds)
      .def("apply_default_bound", apply_default_bound)
      .def("restrict_objective", [](Polytope& polytope, double fraction, double tolerance, Job& job) {
        job.run([&] { restrict_objective(polytope, fraction, job.control(), tolerance); });
      });
  module.attr("default_tolerance") = default_tolerance;
  bind_body(module);

  module.def("read_polytope", [](const Path& path, bool relax_integers, Job& job) {
    return job.run([&] { return read_polytope(path, {relax_integers, job.control()}); });
  });
  module.def("read_table", [](const Path& path, Job& job) {
    Table table = job.run([&] { return read_table(path, job.control()); });
    return nb::make_tuple(to_array(std::move(table.values), table.rows, table.columns),
                          to_texts(table.row_names), to_texts(table.column_names),
                          table.column_names_in_doubt);
  });
  nb::class_<NameMatcher>(module, "NameMatcher")
      .def(nb::init<std::vector<std::string>, std::string>())
      .def("trusted", &NameMatcher::trusted)
      .def("places", &NameMatcher::places)
      .def("places_in_square", &NameMatcher::places_in_square);
}

}  // namespace inandout::python
