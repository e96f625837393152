// Declares the flags, and turns errors into exit codes.
#include <CLI/CLI.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/ranks.hpp"
#include "host/common/options.hpp"
#include "host/targets/target.hpp"

namespace inandout::cli {
namespace {

/// The parser's own numbers will not do: it reads 0,5 as 5, and 010 as 8.
template <class Value>
CLI::Option* add(CLI::App& command, const std::string& flags, Value& value, const std::string& help,
                 ValueRange range = {}) {
  const auto set = [flags, range, &value](const std::string& text) {
    if (parse_value(text, range, value)) return;
    const bool has_comma = !std::is_enum_v<Value> && text.find(',') != std::string::npos;
    throw CLI::ValidationError(flags,
                               fmt::format("'{}' is not {}{}", text, describe_values<Value>(range),
                                           has_comma ? ": write it with a decimal point and no commas" : ""));
  };
  return command.add_option_function<std::string>(flags, set, help)
      ->type_name(is_number<Value> || is_optional<Value> ? "NUMBER" : "TEXT");
}

/// Adds the flags of the table's options for one struct.
template <class Options>
std::vector<CLI::Option*> add_table(CLI::App& command, Options& options) {
  std::vector<CLI::Option*> added;
  declare_options<Options>([&]<class Value>(Value Options::* field, const Option& option) {
    Value& value = options.*field;
    std::string help(option.help);
    if constexpr (std::is_enum_v<Value>) help += ": " + describe_values<Value>({});
    if (const Json preset = json_of(value); preset.is_string() || (preset.is_number() && preset != 0))
      help += fmt::format(" (default: {})", preset.is_string() ? preset.get<std::string>() : preset.dump());
    if constexpr (std::same_as<Value, bool>)
      added.push_back(command.add_flag(flag_of(option.name), value, help));
    else
      added.push_back(add(command, flag_of(option.name), value, help, option.range));
  });
  return added;
}

void add_common_options(CLI::App& command, Arguments& arguments) {
  CommonOptions& common = arguments.common;
  command.option_defaults()->group("General");
  command.add_flag("--json", common.json, "Print one JSON object on standard output");
  command.add_flag("-q,--quiet", common.quiet, "Print no progress or summary");
  add(command, "--threads", common.threads, "CPU threads (default: every core)", {1, INT_MAX});
  add(command, "--max-seconds", common.max_seconds, "Give up, with exit code 3, after this long",
      positive_numbers);
  const bool has_chains = command.get_name() == "sample" || command.get_name() == "volume";
  for (CLI::Option* option : add_table(command, arguments.run))
    if (!has_chains && option->get_name() != "--seed" && option->get_name() != "--device")
      command.remove_option(option);
  command.option_defaults()->group(command.get_help_ptr()->get_group());
}

void add_body_options(CLI::App& command, Arguments& arguments, int max_bodies = 1) {
  BodyOptions& body = arguments.body;
  command.option_defaults()->group("Body");
  command
      .add_option(
          "BODY", arguments.paths,
          ".ine, LattE, SBML, COBRA JSON, .mat, .npz, MPS, LP, CSV, or a prepared body; plain or packed")
      ->required()
      ->expected(1, max_bodies);
  command.add_option("--bound", body.bounds, "Change a variable's bounds; may be repeated")
      ->type_name("NAME=LOW:HIGH")
      ->allow_extra_args(false);
  add(command, "--default-bound", body.default_bound,
      "Replace each infinite bound of a variable by this, or its negative", positive_numbers);
  add(command, "--tolerance", body.tolerance,
      "How far a bound may move to make up for a solver's noise (default: 1e-7)");
  add(command, "--objective-fraction", body.objective_fraction,
      "Keep the objective within this share of its optimum");
  command.add_flag("--relax-integers", body.relax_integers, "Treat integer variables as continuous");
}

void add_checkpoint_options(CLI::App& command, CheckpointOptions& checkpoints) {
  command.add_flag("--resume", checkpoints.resume, "Go on from this command's checkpoint, if it has one");
  add(command, "--checkpoint-seconds", checkpoints.seconds, "Time between checkpoints (default: 10)",
      positive_numbers);
}

template <class... Kinds>
std::map<std::string, Target> kinds_by_name(const std::variant<Kinds...>& /*type*/) {
  return {{std::string(name_of(Target(Kinds()))), Kinds()}...};
}

void add_target_options(CLI::App& command, TargetArguments& target) {
  command.option_defaults()->group("Target");
  const std::map<std::string, Target> kinds = kinds_by_name(target.kind);
  const auto choose = [kinds, &target](const std::string& name) { target.kind = kinds.at(name); };
  command.add_option_function<std::string>("--target", choose, "Default: uniform")
      ->transform(CLI::IsMember(kinds, CLI::ignore_case));
  command.add_option("--mean", target.mean, "The Gaussian's mean: a comma list or a file (default: 0)");
  auto* sigma =
      add(command, "--sigma", target.sigma, "Its standard deviation (default: 1)", positive_numbers);
  command.add_option("--cov", target.covariance, "A file with its covariance matrix")->excludes(sigma);
  command.add_option("--slope", target.slope, "For the density exp(-slope . x): a comma list or a file");
}

void add_sample_options(CLI::App& command, Arguments& arguments) {
  add(command, "-n,--rows", arguments.rows, "Rows to draw (default: 1000)", {0, counts.most});
  command.add_option("-o,--output", arguments.output,
                     "FILE.csv or FILE.npy (default: CSV on standard output)");
  add(command, "--ess", arguments.ess, "Draw until the least ESS reaches this", {above_zero, counts.most});
  command.add_flag("--float32", arguments.float32, "Write single precision");
  add_checkpoint_options(command, arguments.checkpoints);
  const std::vector<CLI::Option*> steps = add_table(command, arguments.sampling);

  command.option_defaults()->group("Certificate");
  std::vector<CLI::Option*> proof = add_table(command, arguments.certifying);
  proof.push_back(command.add_flag("--plan", arguments.plan_only, "Print the plan and stop"));
  CLI::Option* certify = command.get_option(flag_of("epsilon"));
  certify->each([&](const std::string& /*text*/) { arguments.certify = true; });
  // Without the flag there is no certificate, so its default means nothing here.
  certify->description(certify->get_description().substr(0, certify->get_description().find(" (")));
  for (CLI::Option* option : proof)
    if (option != certify) option->needs(certify);
  // A plan sets its own steps.
  for (CLI::Option* option : steps) certify->excludes(option);
}

int run(int argc, char** argv) {
  CLI::App app("Samples convex bodies and estimates their volumes, on a GPU or a CPU.", "inandout");
  app.set_version_flag("--version", INANDOUT_VERSION);
  app.require_subcommand(1);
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
  add_target_options(sample, arguments.target);
  add_body_options(sample, arguments);
  CLI::App& volume = add_command("volume", "Estimate volumes, or a target's integral", run_volume);
  add_table(volume, arguments.measuring);
  add_checkpoint_options(volume, arguments.checkpoints);
  add_target_options(volume, arguments.target);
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
