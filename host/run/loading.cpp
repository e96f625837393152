#include "host/run/loading.hpp"

#include "host/common/option_values.hpp"
#include "inandout/error.hpp"

namespace inandout::run {
namespace {

void apply_bound(const std::string& text, Polytope& polytope) {
  const auto malformed = [&] {
    return InputError(fmt::format("--bound {}: write NAME=LOW:HIGH, as in EX_o2_e=-10:0", text));
  };
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  if (colon == std::string::npos) throw malformed();
  const std::string name = text.substr(0, equals);
  const auto variable = std::ranges::find(polytope.variables, name, &Variable::name);
  if (variable == polytope.variables.end())
    throw InputError(fmt::format("--bound {}: there is no variable named '{}'", text, name));

  // A side left out keeps its value.
  const auto set = [&](double& bound, const std::string& side) {
    if (side.empty()) return;
    const auto value = to_number(side);
    if (!value) throw malformed();
    bound = *value;
  };
  set(variable->lower, text.substr(equals + 1, colon - equals - 1));
  set(variable->upper, text.substr(colon + 1));
  if (variable->lower > variable->upper)
    throw InputError(fmt::format("--bound {}: the lower bound {} is above the upper bound {}", text,
                                 variable->lower, variable->upper));
}

}  // namespace

Control after(const Stopwatch& clock, Control control) {
  control.max_seconds -= clock.seconds();
  return control;
}

Loading::Loading(BodySource source, Control control)
    : source_(std::move(source)), control_(std::move(control)) {
  const BodyOptions& options = source_.options;
  if (source_.polytope) {
    polytope_ = std::move(*source_.polytope);
  } else if (source_.prepared) {
    polytope_ = source_.prepared->polytope();
  } else if (Body::is_saved(source_.file)) {
    const Body saved = Body::load(source_.file, control_);
    polytope_ = saved.polytope();
    if (options.bounds.empty() && !options.default_bound && !options.objective_fraction && !options.tolerance)
      source_.prepared = saved;
  } else {
    polytope_ = read_polytope(source_.file, {options.relax_integers, control_});
  }
  for (const std::string& bound : options.bounds) apply_bound(bound, polytope_);
  seconds_.read = clock_.seconds();
}

Body Loading::prepare(const std::filesystem::path& saved) {
  const Stopwatch clock;
  Body body = !saved.empty()     ? Body::load(saved, control())
              : source_.prepared ? *source_.prepared
                                 : prepare_anew();
  (saved.empty() && !source_.prepared ? seconds_.prepare : seconds_.read) += clock.seconds();
  polytope_ = {};
  if (source_.on_prepared) source_.on_prepared(body);
  return body;
}

Body Loading::prepare_anew() {
  try {
    const BodyOptions& options = source_.options;
    const double tolerance = options.tolerance.value_or(default_tolerance);
    if (options.default_bound) apply_default_bound(polytope_, *options.default_bound);
    if (options.objective_fraction)
      restrict_objective(polytope_, *options.objective_fraction, control(), tolerance);
    return Body(std::move(polytope_), control(), tolerance);
  } catch (const InputError& error) {
    if (source_.file.empty()) throw;
    throw InputError(fmt::format("{}: {}", source_.file.string(), error.what()));
  }
}

void Loading::add_seconds_to(RunReport& report) const {
  report.seconds.read += seconds_.read;
  report.seconds.prepare += seconds_.prepare;
}

std::string caveats_of(const Body& body) {
  std::vector<std::string> caveats = body.polytope().notes;
  if (!body.caveat().empty()) caveats.push_back(body.caveat());
  return fmt::format("{}", fmt::join(caveats, "; "));
}

void require_distinct(const std::filesystem::path& input, const std::filesystem::path& output) {
  if (std::error_code ignored; std::filesystem::equivalent(input, output, ignored))
    throw InputError(fmt::format("the output {} would replace the input", output.string()));
}

}  // namespace inandout::run
