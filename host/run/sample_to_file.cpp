#include "host/formats/sinks.hpp"
#include "host/run/body_run.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace run;
namespace fs = std::filesystem;

/// Opens the output and its checkpoint, and returns the report of draw(body, options, expected rows, sink).
template <class Options>
auto draw_to_file(const BodySource& source, const fs::path& path, std::int64_t rows, Options options,
                  const FileOptions& file, const auto& draw) {
  const Stopwatch clock;
  check_options(options);
  if (rows < 0 || !ValueRange{0, counts.most}.contains(file.min_ess))
    throw InputError(fmt::format("{} rows with an ESS of {} cannot be drawn", rows, file.min_ess));
  require_distinct(source.file, path);
  const formats::FileSink output = path.empty() ? formats::FileSink{nullptr, open_stdout_sink(file.precision)}
                                                : formats::open_sink(path, file.precision);
  const bool is_pipe = output.file == nullptr || output.file->destination().empty();
  if (is_pipe && file.checkpoints.resume)
    throw InputError(fmt::format("{} needs an output file: what went into a pipe cannot be taken back",
                                 file.checkpoints.as_command ? "--resume" : "resume"));

  Json identity = identity_of("sample", {&source, 1}, options);
  identity.update(
      {{"--rows", rows}, {"--ess", file.min_ess}, {"--float32", file.precision == Precision::float32}});
  // Its absence must count as a difference too.
  identity.emplace(flag_of("epsilon"), nullptr);
  CheckpointFolder folder(is_pipe ? "" : output.file->destination().string() + ".resume", file.checkpoints,
                          std::move(identity), options.control, output.file, path);
  options.control = after(clock, options.control);
  BodyRun run(folder, source, 0, options);
  const Body body = run.start();
  auto report = draw(body, options, std::max<std::int64_t>(rows, std::ceil(file.min_ess)), *output.sink);
  folder.remove();
  run.loading().add_seconds_to(report);
  return report;
}

}  // namespace

SampleReport sample_to_file(const BodySource& body, const fs::path& path, std::int64_t rows,
                            const SampleOptions& options, const FileOptions& file) {
  const auto draw = [&](const Body& prepared, const SampleOptions& own, std::int64_t expected, Sink& sink) {
    return Sampler(prepared, own, expected).draw(rows, sink, file.min_ess);
  };
  return draw_to_file(body, path, rows, options, file, draw);
}

CertifiedRun sample_certified_to_file(const BodySource& body, const fs::path& path, std::int64_t rows,
                                      const CertifyOptions& options, const FileOptions& file) {
  CertifiedRun run;
  const auto draw = [&](const Body& prepared, const CertifyOptions& own, std::int64_t expected, Sink& sink) {
    CertifiedSampler sampler(prepared, own, expected);
    run.plan = sampler.plan();
    if (file.on_plan) file.on_plan(run.plan);
    // Independent rows are their own ESS.
    return sampler.draw(expected, sink);
  };
  run.report = draw_to_file(body, path, rows, options, file, draw);
  return run;
}

}  // namespace inandout
