#include "host/cli/checkpoint_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "host/formats/sinks.hpp"
#include "host/formats/text.hpp"
#include "host/plan/planner.hpp"
#include "kernels/archive.hpp"

namespace inandout::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "inandout checkpoint\n";
constexpr std::uint32_t format_version = 3;
/// The two differ only in the states of runs, which say themselves which they are.
constexpr std::uint32_t oldest_format = 2;
constexpr std::size_t header_size = magic.size() + 2 * sizeof(std::uint32_t);

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

/// Whether a checkpoint has a file of this name, or a kill left it as the hidden helper of one.
bool is_own_file(std::string name) {
  if (name.starts_with('.') && (name.ends_with(".partial") || name.ends_with(".lock")))
    name = name.substr(1, name.find('.', 1) - 1);
  return name == "state" || name == "rows" ||
         (name.starts_with("body-") && name.find_first_not_of("0123456789", 5) == std::string::npos);
}

/// Checks a checkpoint's `state`, and returns it at its options. The error says what is wrong with it.
Archive open_state(const fs::path& folder) {
  const std::string bytes =
      (std::ostringstream() << std::ifstream(folder / "state", std::ios::binary).rdbuf()).str();
  if (!bytes.starts_with(magic) || bytes.size() < header_size) throw InputError("is damaged");
  Archive archive(bytes.substr(magic.size()));
  if (const auto version = archive.next<std::uint32_t>(); version < oldest_format || version > format_version)
    throw InputError(fmt::format("has format {}, and this version reads {} to {}", version, oldest_format,
                                 format_version));
  if (archive.next<std::uint32_t>() != checksum(std::string_view(bytes).substr(header_size)))
    throw InputError("is damaged");
  return archive;
}

/// The first option that differs. A seed that was not given matches any, as does an option that the
/// checkpoint is older than.
std::optional<std::string> find_difference(const Json& identity, const Json& saved) {
  for (const auto& [name, value] : identity.items())
    if (saved.contains(name) && saved[name] != value && !(name == "--seed" && value.is_null())) return name;
  return std::nullopt;
}

}  // namespace

Json identity_of(const Arguments& arguments, const StatedTarget& target) {
  const SampleOptions& sampling = arguments.sampling;
  std::uint32_t paths = 0;
  if (arguments.paths.size() > 1)
    for (const std::string& path : arguments.paths) paths = checksum(Archive::of(path), paths);
  Json identity{{"list of bodies", paths},
                {"--seed", sampling.seed ? Json(*sampling.seed) : Json()},
                {"--rows", arguments.rows.value_or(-1)},
                {"--ess", arguments.ess},
                {"--float32", arguments.float32},
                {"--walk", name_of(sampling.walk)},
                {"--chains", sampling.chains},
                {"--thin", sampling.thin},
                {"--step-size", sampling.step_size},
                {"--max-trials", sampling.max_trials},
                {"--target", target.checksum()},
                {"--certify", or_null(arguments.certify)},
                {"--failure", arguments.failure},
                {"--talk-schedule", arguments.talk_schedule},
                {"--error", arguments.error},
                {"--schedule", name_of(arguments.schedule)},
                {"--default-bound", or_null(arguments.body.default_bound)},
                {"--tolerance", arguments.body.tolerance.value_or(default_tolerance)},
                {"--objective-fraction", or_null(arguments.body.objective_fraction)}};
  // Rows have their output's name to tell them apart, and their body may move.
  if (std::error_code ignored; arguments.output.empty()) {
    std::uint32_t body = checksum(fs::proximate(arguments.paths.front(), ignored).string());
    for (const std::string& bound : arguments.body.bounds) body = checksum(Archive::of(bound), body);
    identity["body"] = body;
  }
  return identity;
}

bool CheckpointFolder::is_for_other_options(const fs::path& folder, const Json& identity) {
  try {
    return find_difference(identity, Json::parse(open_state(folder).next<std::string>())).has_value();
  } catch (const InputError&) {
    return false;
  }
}

CheckpointFolder::CheckpointFolder(fs::path folder, const Arguments& arguments, const StatedTarget& target,
                                   formats::AtomicFile* rows, Console& console)
    : folder_(std::move(folder)),
      arguments_(arguments),
      rows_(rows),
      console_(console),
      identity_(identity_of(arguments, target)),
      interval_(arguments.checkpoint_seconds) {
  if (std::error_code ignored; !fs::exists(folder_ / "state", ignored)) {
    identity_["--seed"] = choose_seed(arguments.sampling);
    return;
  }
  if (!arguments.resume)
    throw InputError(
        fmt::format("{} holds an unfinished run: add --resume to finish it, or delete it", folder_.string()));
  load();
  exists_ = true;
}

CheckpointFolder::~CheckpointFolder() {
  if (exists_ && !refused_)
    console_.warn(fmt::format("the run is saved in {}: add --resume to go on", folder_.string()));
}

void CheckpointFolder::refuse(const std::string& cause) {
  refused_ = true;
  throw InputError(fmt::format("the checkpoint {} {}; delete it to start again", folder_.string(), cause));
}

fs::path CheckpointFolder::body_path(std::size_t index) const {
  return folder_ / fmt::format("body-{}", index);
}

void CheckpointFolder::load() {
  Archive archive;
  try {
    archive = open_state(folder_);
  } catch (const InputError& fault) {
    refuse(fault.what());
  }
  const Json saved = Json::parse(archive.next<std::string>());
  if (const auto name = find_difference(identity_, saved)) refuse(fmt::format("is for another {}", *name));
  identity_["--seed"] = saved["--seed"];

  FileChecksum rows;
  archive(rows.size, rows.sum);
  for (auto left = archive.next<std::size_t>(); left > 0; --left) {
    Entry& entry = entries_[archive.next<std::size_t>()];
    archive(entry.polytope, entry.finished, entry.state);
  }
  if (rows.size > 0 && rows_ != nullptr) load_rows(rows);
}

void CheckpointFolder::load_rows(const FileChecksum& saved) {
  const fs::path path = folder_ / "rows";
  // The run was killed just after its output took its name.
  if (!fs::exists(path) && fs::exists(arguments_.output)) return entries_[0].state.clear();
  // Reading a large file takes long, so it goes in pieces, between which the user can stop it.
  const Progress progress(console_.control());
  for (std::uint64_t goal = 0; goal < saved.size && kept_rows_.size >= goal;) {
    progress.poll("checking the saved rows", static_cast<double>(goal) / static_cast<double>(saved.size));
    goal = std::min(goal + (1 << 24), saved.size);
    check_rows(goal);
  }
  if (kept_rows_ != saved) refuse("is damaged: its rows are not those saved");
  rows_->continue_from(path, saved.size);
}

std::optional<CheckpointFolder::Entry> CheckpointFolder::find(std::size_t index, std::uint32_t polytope) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(index);
  if (found == entries_.end()) return std::nullopt;
  if (found->second.polytope != polytope) refuse("is for another body");
  return found->second;
}

void CheckpointFolder::update(std::size_t index, Entry entry, const Body& body) {
  const std::scoped_lock lock(mutex_);
  attempt([&] {
    if (!entry.finished && !entries_.contains(index)) {
      fs::create_directory(folder_);
      body.save(body_path(index));
    }
    entries_[index] = std::move(entry);
    if (clock_.seconds() >= interval_) write();
  });
}

void CheckpointFolder::check_rows(std::uint64_t limit) {
  // The header is left out, as a kill may come before or after it is filled in.
  if (kept_rows_.size == 0 && formats::is_one_of(fs::path(arguments_.output).extension().string(), {".npy"}))
    kept_rows_.size = formats::npy_header_size;
  kept_rows_.extend(folder_ / "rows", limit);
}

void CheckpointFolder::follow_rows() {
  if (kept_rows_.size > 0 && interval_ < infinity) check_rows();
}

void CheckpointFolder::flush() {
  if (exists_) attempt([&] { write(); });
}

void CheckpointFolder::attempt(const std::function<void()>& saving) {
  if (interval_ == infinity) return;
  try {
    saving();
  } catch (const std::exception& error) {
    // The run itself can still succeed.
    console_.warn(fmt::format("no more checkpoints: {}", error.what()));
    interval_ = infinity;
  }
}

void CheckpointFolder::write() {
  clock_.lap();
  fs::create_directory(folder_);
  if (rows_ != nullptr && rows_->size() > 0) {
    rows_->keep_as(folder_ / "rows");
    check_rows();
    if (kept_rows_.size != rows_->size()) throw Error("the rows cannot be read back");
  }
  std::string contents = Archive::of(identity_.dump(), kept_rows_.size, kept_rows_.sum, entries_.size());
  for (const auto& [index, entry] : entries_)
    contents += Archive::of(index, entry.polytope, entry.finished, entry.state);
  formats::AtomicFile file(folder_ / "state");
  file.write(std::string(magic) + Archive::of(format_version, checksum(contents)));
  file.write(contents);
  file.commit();
  exists_ = true;
  // However slow the disk, checkpoints take a small share of the run.
  interval_ =
      std::clamp(20 * clock_.lap(), arguments_.checkpoint_seconds, 60 * arguments_.checkpoint_seconds);
}

void CheckpointFolder::remove() {
  exists_ = false;
  // The state goes first, as without it the rest is no checkpoint.
  std::error_code ignored;
  fs::remove(folder_ / "state", ignored);
  for (const auto& entry : fs::directory_iterator(folder_, ignored))
    if (is_own_file(entry.path().filename())) fs::remove(entry, ignored);
  if (fs::is_directory(folder_, ignored)) fs::remove(folder_, ignored);
}

}  // namespace inandout::cli
