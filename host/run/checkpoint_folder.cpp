#include "host/run/checkpoint_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "host/formats/sinks.hpp"
#include "host/formats/text.hpp"
#include "host/plan/planner.hpp"
#include "kernels/archive.hpp"

namespace inandout::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "inandout checkpoint\n";
constexpr std::uint32_t format_version = 4;
/// The formats differ only in the states of runs, which say themselves which they are.
constexpr std::uint32_t oldest_format = 2;
constexpr std::size_t header_size = magic.size() + 2 * sizeof(std::uint32_t);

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

}  // namespace

bool CheckpointFolder::is_own_file(std::string name) {
  if (name.starts_with('.') && (name.ends_with(".partial") || name.ends_with(".lock")))
    name = name.substr(1, name.find('.', 1) - 1);
  return name == "state" || name == "rows" ||
         (name.starts_with("body-") && name.find_first_not_of("0123456789", 5) == std::string::npos);
}

bool CheckpointFolder::is_for_other_options(const fs::path& folder, const Json& identity) {
  try {
    return find_difference(identity, Json::parse(open_state(folder).next<std::string>())).has_value();
  } catch (const InputError&) {
    return false;
  }
}

CheckpointFolder::CheckpointFolder(fs::path folder, const CheckpointOptions& options, Json identity,
                                   Control control, formats::AtomicFile* rows, fs::path output)
    : folder_(options.seconds < infinity ? std::move(folder) : ""),
      options_(options),
      identity_(std::move(identity)),
      control_(std::move(control)),
      rows_(rows),
      output_(std::move(output)),
      interval_(in_use() ? options.seconds : infinity) {
  if (!(options.seconds > 0))
    throw InputError(fmt::format("the time between checkpoints is {}, but must be above 0", options.seconds));
  if (std::error_code ignored; in_use() && fs::exists(folder_ / "state", ignored)) load();
  if (identity_["--seed"].is_null()) identity_["--seed"] = choose_seed({});
}

CheckpointFolder::~CheckpointFolder() {
  if (exists_ && !refused_ && options_.as_command)
    Progress(control_).warn(fmt::format("the run is saved in {}: add --resume to go on", folder_.string()));
}

void CheckpointFolder::refuse(const std::string& cause) {
  refused_ = true;
  throw InputError(fmt::format("the checkpoint {} {}; delete it to start again", folder_.string(), cause));
}

fs::path CheckpointFolder::body_path(std::size_t index) const {
  return folder_ / fmt::format("body-{}", index);
}

void CheckpointFolder::load() {
  if (!options_.resume)
    throw InputError(fmt::format("{} holds an unfinished run: {} to finish it, or delete it",
                                 folder_.string(), options_.as_command ? "add --resume" : "set resume"));
  Archive archive;
  try {
    archive = open_state(folder_);
  } catch (const InputError& fault) {
    refuse(fault.what());
  }
  const Json saved = Json::parse(archive.next<std::string>());
  if (const auto flag = find_difference(identity_, saved))
    refuse(fmt::format("is for another {}", options_.as_command ? *flag : name_of_flag(*flag)));
  identity_["--seed"] = saved["--seed"];

  FileChecksum rows;
  archive(rows.size, rows.sum);
  for (auto left = archive.next<std::size_t>(); left > 0; --left) {
    Entry& entry = entries_[archive.next<std::size_t>()];
    archive(entry.input, entry.finished, entry.state);
  }
  if (rows.size > 0 && rows_ != nullptr) load_rows(rows);
  exists_ = true;
}

void CheckpointFolder::load_rows(const FileChecksum& saved) {
  const fs::path path = folder_ / "rows";
  // The run was killed just after its output took its name.
  if (!fs::exists(path) && fs::exists(output_)) return entries_[0].state.clear();
  // Reading a large file takes long, so it goes in pieces, between which the user can stop it.
  const Progress progress(control_);
  for (std::uint64_t goal = 0; goal < saved.size && kept_rows_.size >= goal;) {
    progress.poll("checking the saved rows", static_cast<double>(goal) / static_cast<double>(saved.size));
    goal = std::min(goal + (1 << 24), saved.size);
    check_rows(goal);
  }
  if (kept_rows_ != saved) refuse("is damaged: its rows are not those saved");
  rows_->continue_from(path, saved.size);
}

std::optional<CheckpointFolder::Entry> CheckpointFolder::find(std::size_t index, std::uint32_t input) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(index);
  if (found == entries_.end()) return std::nullopt;
  if (found->second.input != input)
    refuse(identity_["--target"] == 0 ? "is for another body"
                                      : "is for another body, or its target in another order");
  return found->second;
}

void CheckpointFolder::update(std::size_t index, Entry entry, const Body& body, bool body_has_grown,
                              const Control& control) {
  const std::scoped_lock lock(mutex_);
  attempt(control, [&] {
    if (!entry.finished && (body_has_grown || !entries_.contains(index))) {
      fs::create_directory(folder_);
      body.save(body_path(index));
    }
    entries_[index] = std::move(entry);
    if (clock_.seconds() >= interval_) write();
  });
}

void CheckpointFolder::check_rows(std::uint64_t limit) {
  // The header is left out, as a kill may come before or after it is filled in.
  if (kept_rows_.size == 0 && formats::is_one_of(output_.extension().string(), {".npy"}))
    kept_rows_.size = formats::npy_header_size;
  kept_rows_.extend(folder_ / "rows", limit);
}

void CheckpointFolder::follow_rows() {
  if (kept_rows_.size > 0 && interval_ < infinity) check_rows();
}

void CheckpointFolder::flush() {
  if (exists_) attempt(control_, [&] { write(); });
}

void CheckpointFolder::attempt(const Control& control, const std::function<void()>& saving) {
  if (interval_ == infinity) return;
  try {
    saving();
  } catch (const std::exception& error) {
    // The run itself can still succeed.
    interval_ = infinity;
    Progress(control).warn(fmt::format("no more checkpoints: {}", error.what()));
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
    contents += Archive::of(index, entry.input, entry.finished, entry.state);
  formats::AtomicFile file(folder_ / "state");
  file.write(std::string(magic) + Archive::of(format_version, checksum(contents)));
  file.write(contents);
  file.commit();
  exists_ = true;
  // However slow the disk, checkpoints take a small share of the run.
  interval_ = std::clamp(20 * clock_.lap(), options_.seconds, 60 * options_.seconds);
}

void CheckpointFolder::remove() {
  if (!in_use()) return;
  exists_ = false;
  // The state goes first, as without it the rest is no checkpoint.
  std::error_code ignored;
  fs::remove(folder_ / "state", ignored);
  for (const auto& entry : fs::directory_iterator(folder_, ignored))
    if (is_own_file(entry.path().filename())) fs::remove(entry, ignored);
  if (fs::is_directory(folder_, ignored)) fs::remove(folder_, ignored);
}

}  // namespace inandout::run
