#include "inandout/error.hpp"
#include "python/bindings/convert.hpp"

namespace inandout::python {
namespace {

void raise_as(const char* type, const Error& error) {
  const nb::object python_type = nb::module_::import_("inandout._errors").attr(type);
  PyErr_SetObject(python_type.ptr(), to_text(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const NotConverged& error) {
    raise_as("NotConverged", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace
}  // namespace inandout::python

NB_MODULE(_core, module) {
  using namespace inandout::python;
  nb::register_exception_translator(translate);
  // Objects that a notebook or a traceback still holds at exit are no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = INANDOUT_VERSION;
  bind_job(module);
  bind_polytope(module);
  bind_options(module);
  bind_sampler(module);
  bind_oracle(module);
  bind_long_runs(module);
  bind_judge(module);
}
