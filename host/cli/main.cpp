// Declares the options, and turns errors into exit codes.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "host/cli/commands.hpp"
#include "host/cli/ranks.hpp"

namespace inandout::cli {
namespace {

/// Accepts a number that meets a condition. The parser itself would drop commas, and read 0,5 as 5.
CLI::Validator number(std::function<bool(double)> is_allowed, const std::string& kind) {
  return {[is_allowed = std::move(is_allowed), kind](std::string& text) -> std::string {
            const std::optional<double> value = to_number(text);
            if (!value || !std::isfinite(*value) || !is_allowed(*value))
              return fmt::format(
                  "'{}' is not {}{}", text, kind,
                  text.find(',') == std::string::npos ? "" : ": write it with a decimal point and no commas");
            text = fmt::format("{}", *value + 0.0);
            return {};
          },
          ""};
}

/// Also as 1e8.
CLI::Validator count_from(double least) {
  return number(
      [least](double value) { return value >= least && value <= 1e15 && value == std::floor(value); },
      fmt::format("a whole number from {} to 1e15", least));
}

CLI::Validator positive() {
  return number([](double value) { return value > 0; }, "a positive number");
}
CLI::Validator any_number() {
  return number([](double /*value*/) { return true; }, "a number");
}

/// Accepts digits alone, and drops the leading zeros that the parser would take for octal.
CLI::Validator decimal() {
  return {[](std::string& text) -> std::string {
            if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos)
              return fmt::format("'{}' is not a whole number in plain digits", text);
            text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
            return {};
          },
          ""};
}

template <class Value, std::size_t count>
void add_choice(CLI::App& command, const std::string& name, Value& value,
                const std::array<std::pair<std::string_view, Value>, count>& choices,
                const std::string& help) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.emplace_back(choice.first);
  const auto choose = [&value, &choices](const std::string& text) {
    value = std::ranges::find(choices, text, &std::pair<std::string_view, Value>::first)->second;
  };
  command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

void add_common_options(CLI::App& command, Arguments& arguments) {
  const auto group = [](CLI::Option* option) { return option->group("General"); };
  CommonOptions& common = arguments.common;
  group(command.add_flag("--json", common.json, "Print one JSON object on standard output"));
  group(command.add_flag("-q,--quiet", common.quiet, "Print no progress or summary"));
  group(command.add_option("--seed", arguments.sampling.seed,
                           "Fixes the result (default: random, and reported)"))
      ->transform(decimal());
  group(
      command.add_option("--device", arguments.sampling.device, "auto (the default), cpu, cuda or cuda:0,1"));
  group(command.add_option("--threads", common.threads, "CPU threads (default: every core)"))
      ->transform(count_from(1));
  group(command.add_option("--max-seconds", common.max_seconds, "Give up, with exit code 3, after this long"))
      ->transform(positive());
}

void add_body_options(CLI::App& command, Arguments& arguments, int max_bodies = 1) {
  const auto group = [](CLI::Option* option) { return option->group("Body"); };
  BodyArguments& body = arguments.body;
  command
      .add_option(
          "BODY", arguments.paths,
          ".ine, LattE, SBML, COBRA JSON, .mat, .npz, MPS, LP, CSV, or a prepared body; plain or packed")
      ->required()
      ->expected(1, max_bodies);
  group(command.add_option("--bound", body.bounds, "Change a variable's bounds; may be repeated"))
      ->type_name("NAME=LOW:HIGH")
      ->allow_extra_args(false);
  group(command.add_option("--default-bound", body.default_bound,
                           "Replace each infinite bound of a variable by this, or its negative"))
      ->transform(positive());
  group(command.add_option("--tolerance", body.tolerance,
                           "How far a bound may move to make up for a solver's noise (default: 1e-7)"))
      ->transform(any_number());
  group(command.add_option("--objective-fraction", body.objective_fraction,
                           "Keep the objective within this share of its optimum"))
      ->transform(any_number());
  group(command.add_flag("--relax-integers", body.relax_integers, "Treat integer variables as continuous"));
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  const auto group = [](CLI::Option* option) { return option->group("Target"); };
  TargetArguments& target = arguments.target;
  add_choice(command, "--walk", arguments.sampling.walk, walk_names, "Default: auto");
  command.add_flag("--resume", arguments.resume, "Go on from this command's checkpoint, if it has one");
  command
      .add_option("--checkpoint-seconds", arguments.checkpoint_seconds,
                  "Time between checkpoints (default: 10)")
      ->transform(positive());
  command.add_option("--chains", arguments.sampling.chains, "Independent chains")->transform(count_from(1));
  group(command.add_option("--target", target.kind, "Default: uniform"))
      ->transform(CLI::IsMember({"uniform", "gaussian", "exponential"}, CLI::ignore_case));
  group(
      command.add_option("--mean", target.mean, "The Gaussian's mean: a comma list or a file (default: 0)"));
  auto* sigma = group(command.add_option("--sigma", target.sigma, "Its standard deviation (default: 1)"))
                    ->transform(positive());
  group(command.add_option("--cov", target.covariance, "A file with its covariance matrix"))->excludes(sigma);
  group(
      command.add_option("--slope", target.slope, "For the density exp(-slope . x): a comma list or a file"));
}

void add_sample_options(CLI::App& command, Arguments& arguments) {
  SampleOptions& sampling = arguments.sampling;
  command.add_option("-n,--rows", arguments.rows, "Rows to draw (default: 1000)")->transform(count_from(0));
  command.add_option("-o,--output", arguments.output,
                     "FILE.csv or FILE.npy (default: CSV on standard output)");
  command.add_option("--ess", arguments.ess, "Draw until the least ESS reaches this")
      ->transform(positive())
      ->check(CLI::Range(0.0, 1e15).description(""));
  command.add_flag("--float32", arguments.float32, "Write single precision");
  command
      .add_option("--thin", sampling.thin,
                  "Steps between a chain's rows (default: enough to make them nearly independent)")
      ->transform(count_from(1));
  command
      .add_option("--step-size", sampling.step_size,
                  "In-and-Out's h, the ball's radius or the billiard's trajectory time, in the rounded body")
      ->transform(positive());
  command.add_option("--max-trials", sampling.max_trials, "In-and-Out's N")->transform(count_from(1));
}

void add_certificate_options(CLI::App& command, Arguments& arguments) {
  auto* certify = command
                      .add_option("--certify", arguments.certify,
                                  "Prove a Renyi-infinity divergence from uniform of at most this")
                      ->transform(positive())
                      ->group("Certificate");
  const auto group = [&](CLI::Option* option) { return option->group("Certificate")->needs(certify); };
  group(command.add_option("--failure", arguments.failure,
                           "The chance that a chain must restart (default: 0.001)"))
      ->transform(positive());
  group(command.add_flag("--plan", arguments.plan_only, "Print the plan and stop"));
  group(command.add_flag("--talk-schedule", arguments.talk_schedule,
                         "Cool in the published schedule's short strides"));
}

/// The parser names an option by its long form alone, which may not be the one that was typed.
std::string describe_failure(const CLI::App* app, const CLI::Error& error) {
  std::string text = CLI::FailureMessage::simple(app, error);
  for (const CLI::App* command : app->get_subcommands())
    for (const CLI::Option* option : command->get_options())
      if (const std::string name = option->get_name(); text.starts_with(name + ':'))
        return text.replace(0, name.size(), option->get_name(false, true));
  return text;
}

int run(int argc, char** argv) {
  CLI::App app("Samples convex bodies and estimates their volumes, on a GPU or a CPU.", "inandout");
  app.set_version_flag("--version", INANDOUT_VERSION);
  app.require_subcommand(1);
  app.failure_message(describe_failure);
  Arguments arguments;
  void (*chosen)(const Arguments&, Console&) = nullptr;
  const auto add_command = [&](const char* name, const char* help, auto action) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
    add_common_options(command, arguments);
    return command;
  };

  add_body_options(add_command("info", "Report a body's status and dimension", run_info), arguments);
  CLI::App& sample = add_command("sample", "Draw samples", run_sample);
  add_sample_options(sample, arguments);
  add_run_options(sample, arguments);
  add_certificate_options(sample, arguments);
  add_body_options(sample, arguments);
  CLI::App& volume = add_command("volume", "Estimate volumes, or a target's integral", run_volume);
  volume.add_option("--error", arguments.error, "The standard error of ln volume to reach (default: 0.05)")
      ->transform(positive());
  add_choice(volume, "--schedule", arguments.schedule, schedule_names, "Default: gaussian");
  add_run_options(volume, arguments);
  add_body_options(volume, arguments, -1);
  CLI::App& prepare =
      add_command("prepare", "Save the rounded body, which every command accepts", run_prepare);
  prepare.add_option("-o,--output", arguments.output, "The file to write")->required();
  add_body_options(prepare, arguments);
  add_command("bench", "Time every kernel on generated bodies, and check its samples", run_bench)
      .add_option("--only", arguments.only, "Run the cases whose names hold this text");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  Console console(arguments.common);
  chosen(arguments, console);
  return 0;
}

int fail(const char* message, int code) {
  std::fprintf(stderr, "inandout: %s\n", message);
  return code;
}

int exit_code_of(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const NotConverged& error) {
    return fail(error.what(), 3);
  } catch (const Interrupted& error) {
    return fail(error.what(), 130);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace
}  // namespace inandout::cli

int main(int argc, char** argv) {
  inandout::cli::catch_signals();
  return inandout::cli::run_on_ranks([&] { return inandout::cli::exit_code_of(argc, argv); });
}
