#include "host/cli/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <fstream>
#include <sstream>

#include "host/sample/setup.hpp"
#include "kernels/archive.hpp"

namespace inandout::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "inandout checkpoint\n";
constexpr std::uint32_t format_version = 1;
constexpr std::uint64_t checked_tail = 1 << 16;

std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0) {
  return bytes.empty() ? before : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Of the last bytes before `size`, which is where a crash would leave its mark.
std::uint32_t tail_checksum(const fs::path& path, std::uint64_t size) {
  std::string tail(std::min(size, checked_tail), '\0');
  std::ifstream(path, std::ios::binary)
      .seekg(static_cast<std::streamoff>(size - tail.size()))
      .read(tail.data(), static_cast<std::streamsize>(tail.size()));
  return checksum(tail);
}

std::uint32_t checksum(const Polytope& polytope) {
  std::uint32_t sum = checksum(Archive::of(polytope.maximise));
  for (const Variable& variable : polytope.variables)
    sum = checksum(Archive::of(variable.name, variable.lower, variable.upper, variable.objective), sum);
  for (const Constraint& constraint : polytope.constraints) {
    Archive bytes;
    for (Term term : constraint.terms) bytes(term.variable, term.coefficient);
    sum = checksum(Archive::of(constraint.lower, constraint.upper), checksum(bytes.bytes(), sum));
  }
  return sum;
}

std::uint32_t checksum(const Target& target) {
  if (const auto* gaussian = std::get_if<Gaussian>(&target))
    return checksum(Archive::of(gaussian->mean, gaussian->sigma, gaussian->covariance));
  const auto* exponential = std::get_if<Exponential>(&target);
  return exponential != nullptr ? checksum(Archive::of(exponential->slope)) : 0;
}

Json identity_of(const Arguments& arguments, const Target& target) {
  const SampleOptions& sampling = arguments.sampling;
  return {{"version of inandout", INANDOUT_VERSION},
          {"--rows", arguments.rows.value_or(-1)},
          {"--ess", arguments.ess},
          {"--float32", arguments.float32},
          {"--walk", name_of(sampling.walk)},
          {"--chains", sampling.chains},
          {"--thin", sampling.thin},
          {"--step-size", sampling.step_size},
          {"--max-trials", sampling.max_trials},
          {"--target", checksum(target)},
          {"--error", arguments.error},
          {"--schedule", name_of(arguments.schedule)},
          {"--objective-fraction",
           arguments.body.objective_fraction ? Json(*arguments.body.objective_fraction) : Json()}};
}

}  // namespace

CheckpointFolder::CheckpointFolder(fs::path folder, const Arguments& arguments, const Target& target,
                                   formats::AtomicFile* rows, Console& console)
    : folder_(std::move(folder)),
      arguments_(arguments),
      rows_(rows),
      console_(console),
      identity_(identity_of(arguments, target)),
      interval_(arguments.checkpoint_seconds) {
  if (std::error_code ignored; !fs::exists(folder_ / "state", ignored)) return;
  if (!arguments.resume)
    throw InputError(
        fmt::format("{} holds an unfinished run: add --resume to finish it, or delete it", folder_.string()));
  load();
}

CheckpointFolder::~CheckpointFolder() {
  if (exists_) console_.warn(fmt::format("the run is saved in {}: add --resume to go on", folder_.string()));
}

void CheckpointFolder::refuse(const std::string& cause) const {
  throw InputError(fmt::format("the checkpoint {} {}; delete it to start again", folder_.string(), cause));
}

void CheckpointFolder::load() {
  const std::string bytes =
      (std::ostringstream() << std::ifstream(folder_ / "state", std::ios::binary).rdbuf()).str();
  if (!bytes.starts_with(magic) || bytes.size() < magic.size() + 2 * sizeof(std::uint32_t))
    refuse("is damaged");
  Archive archive(bytes.substr(magic.size()));
  if (const auto version = archive.next<std::uint32_t>(); version != format_version)
    refuse(fmt::format("has format {}, and this version reads {}", version, format_version));
  if (archive.next<std::uint32_t>() !=
      checksum(std::string_view(bytes).substr(magic.size() + 2 * sizeof(std::uint32_t))))
    refuse("is damaged");

  saved_identity_ = Json::parse(archive.next<std::string>());
  std::uint64_t row_bytes = 0;
  std::uint32_t tail = 0;
  archive(row_bytes, tail, state_);
  if (row_bytes == 0 || rows_ == nullptr) return;
  const fs::path rows = folder_ / "rows";
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(rows, missing);
  // The run was killed just after its output took its name.
  if (missing && fs::exists(arguments_.output)) return state_.clear();
  if (missing || size < row_bytes || tail_checksum(rows, row_bytes) != tail)
    refuse("is damaged: its rows are not those saved");
  kept_bytes_ = row_bytes;
}

Body CheckpointFolder::start(RunOptions& options, Seconds& seconds) {
  const auto adopt = [&](const Polytope& polytope) -> std::optional<Body> {
    identity_["body"] = checksum(polytope);
    identity_["--seed"] =
        saved_identity_ && !options.seed ? (*saved_identity_)["--seed"] : Json(choose_seed(options));
    if (!saved_identity_) return std::nullopt;
    for (const auto& [name, value] : identity_.items())
      if ((*saved_identity_)[name] != value) refuse(fmt::format("is for another {}", name));
    return Body::load(folder_ / "body");
  };
  body_ = load_body(arguments_.paths.front(), arguments_.body, console_.control(), seconds, adopt);
  exists_ = saved_identity_.has_value();
  if (kept_bytes_ > 0) rows_->continue_from(folder_ / "rows", kept_bytes_);
  options.seed = identity_["--seed"].get<std::uint64_t>();
  options.checkpoints = this;
  Body body = *body_;
  if (!exists_ && due()) save({});
  return body;
}

void CheckpointFolder::save(const std::string& state) {
  clock_.lap();
  try {
    write(state);
    // However slow the disk, checkpoints take a small share of the run.
    interval_ = std::max(arguments_.checkpoint_seconds,
                         std::min(20 * clock_.lap(), 60 * arguments_.checkpoint_seconds));
  } catch (const std::exception& error) {
    // The run itself can still succeed.
    console_.warn(fmt::format("no more checkpoints: {}", error.what()));
    interval_ = infinity;
  }
}

void CheckpointFolder::write(const std::string& state) {
  if (!exists_ && body_) {
    fs::create_directory(folder_);
    body_->save(folder_ / "body");
  }
  const bool has_rows = rows_ != nullptr && !state.empty();
  if (has_rows) rows_->keep_as(folder_ / "rows");
  const std::uint64_t row_bytes = has_rows ? rows_->size() : 0;
  const std::string contents =
      Archive::of(identity_.dump(), row_bytes, tail_checksum(folder_ / "rows", row_bytes), state);
  formats::AtomicFile file(folder_ / "state");
  file.write(std::string(magic) + Archive::of(format_version, checksum(contents)));
  file.write(contents);
  file.commit();
  exists_ = true;
}

void CheckpointFolder::remove() {
  exists_ = false;
  // Only our own files go: those named here, and the temporary ones that a kill left of them.
  std::error_code ignored;
  for (const std::string name : {"state", "rows", "body"})
    for (const auto& entry : fs::directory_iterator(folder_, ignored))
      if (const std::string found = entry.path().filename();
          found == name || found.starts_with("." + name + "."))
        fs::remove(entry, ignored);
  if (fs::is_directory(folder_, ignored)) fs::remove(folder_, ignored);
}

}  // namespace inandout::cli
