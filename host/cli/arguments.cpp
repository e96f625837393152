#include "host/cli/arguments.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ranges>

namespace inandout::cli {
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

std::optional<double> to_number(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (end == text.c_str() || *end != '\0' || std::isnan(value)) return std::nullopt;
  return value;
}

Input read_input(const std::string& path, const BodyArguments& arguments, const Control& control,
                 Seconds& seconds) {
  const Stopwatch clock;
  std::optional<Body> saved = Body::is_saved(path) ? std::optional(Body::load(path, control)) : std::nullopt;
  Polytope polytope = saved ? saved->polytope() : read_polytope(path, {arguments.relax_integers, control});
  for (const std::string& bound : arguments.bounds) apply_bound(bound, polytope);
  if (!arguments.bounds.empty() || arguments.default_bound || arguments.objective_fraction ||
      arguments.tolerance)
    saved.reset();
  seconds.read += clock.seconds();
  return {path, std::move(polytope), std::move(saved)};
}

Body prepare_input(Input input, const BodyArguments& arguments, const Control& control, Seconds& seconds) {
  if (input.prepared) return *input.prepared;
  const Stopwatch clock;
  try {
    const double tolerance = arguments.tolerance.value_or(default_tolerance);
    if (arguments.default_bound) apply_default_bound(input.polytope, *arguments.default_bound);
    if (arguments.objective_fraction)
      restrict_objective(input.polytope, *arguments.objective_fraction, control, tolerance);
    Body body(std::move(input.polytope), control, tolerance);
    seconds.prepare += clock.seconds();
    return body;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", input.path, error.what()));
  }
}

Body load_body(const Arguments& arguments, Console& console, Seconds& seconds) {
  Input input = read_input(arguments.paths.front(), arguments.body, console.control(), seconds);
  Body body = prepare_input(std::move(input), arguments.body, console.control(), seconds);
  console.warn(caveats_of(body));
  return body;
}

std::string caveats_of(const Body& body) {
  std::vector<std::string> caveats = body.polytope().notes;
  if (!body.caveat().empty()) caveats.push_back(body.caveat());
  return fmt::format("{}", fmt::join(caveats, "; "));
}

void require_distinct(const Arguments& arguments) {
  const TargetArguments& target = arguments.target;
  for (const std::string& input : {arguments.paths.front(), target.mean, target.covariance, target.slope})
    if (std::error_code ignored; std::filesystem::equivalent(input, arguments.output, ignored))
      throw InputError(fmt::format("the output {} would replace the input", arguments.output));
}

}  // namespace inandout::cli
