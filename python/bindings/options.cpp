#include "host/common/options.hpp"

#include "inandout/error.hpp"
#include "inandout/oracle.hpp"
#include "python/bindings/convert.hpp"

namespace inandout::python {
namespace {

template <class Value>
void set_option(const Option& option, Value& value, nb::handle given) {
  if constexpr (std::same_as<Value, bool>) {
    value = static_cast<bool>(nb::bool_(given));
  } else {
    // A text keeps its quotes where a number is wanted, and so is refused.
    const nb::str text = is_number<Value> || is_optional<Value> ? nb::repr(given) : nb::str(given);
    if (!parse_value(text.c_str(), option.range, value))
      throw InputError(fmt::format("{} is {}, but must be {}", option.name, nb::repr(given).c_str(),
                                   describe_values<Value>(option.range)));
  }
}

template <class Options>
std::vector<std::string_view> names_of() {
  std::vector<std::string_view> names;
  const Options defaults;
  for_each_option(defaults,
                  [&](const Option& option, const auto& /*value*/) { names.push_back(option.name); });
  return names;
}

/// Options are made from keywords, of which None leaves the default.
template <class Options>
void bind_table(nb::module_& module, const char* name) {
  const auto make = [](const nb::dict& keywords) {
    Options options;
    for_each_option(options, [&](const Option& option, auto& value) {
      if (const nb::object given = keywords.attr("pop")(to_text(option.name), nb::none()); !given.is_none())
        set_option(option, value, given);
    });
    for (const auto [unknown, value] : keywords)
      throw nb::type_error(fmt::format("unexpected keyword argument {}: this kind of run takes {}",
                                       nb::repr(unknown).c_str(), fmt::join(names_of<Options>(), ", "))
                               .c_str());
    return options;
  };
  nb::class_<Options, RunOptions>(module, name).def_static("take", make).attr("names") =
      to_python(names_of<Options>());
}

template <class Choice>
nb::tuple names_of_choices() {
  const auto names = choices_for(Choice()) | std::views::keys;
  return to_python(std::vector(names.begin(), names.end()));
}

}  // namespace

void bind_options(nb::module_& module) {
  module.attr("walks") = names_of_choices<Walk>();
  module.attr("schedules") = names_of_choices<Schedule>();
  nb::class_<Target>(module, "Target")
      .def(nb::init<>())
      .def_static("gaussian",
                  [](const Input<double>& mean, double sigma, const Input<double>& covariance) {
                    return Target(Gaussian{to_vector(mean), sigma, to_vector(covariance)});
                  })
      .def_static("exponential",
                  [](const Input<double>& slope) { return Target(Exponential{to_vector(slope)}); })
      .def_static("of_density", [](const Body& epigraph) { return Target(Density{epigraph}.target()); });
  nb::class_<RunOptions>(module, "RunOptions").def_rw("target", &RunOptions::target);
  bind_table<SampleOptions>(module, "SampleOptions");
  bind_table<CertifyOptions>(module, "CertifyOptions");
  bind_table<VolumeOptions>(module, "VolumeOptions");
}

}  // namespace inandout::python
