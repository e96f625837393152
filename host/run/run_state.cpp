#include "host/run/run_state.hpp"

#include <fmt/format.h>

#include <bit>

namespace inandout {
namespace {

/// A state of format 2 has no mark, and starts with a small number.
using Mark = std::array<char, 4>;
constexpr Mark mark{'i', 'n', 'o', '4'};

std::uint64_t fingerprint_of(const Problem& problem) {
  std::uint64_t mixed = 0;
  for (const auto table :
       {problem.normals, problem.offsets, problem.precision, problem.slope, problem.basis, problem.coupling})
    for (const double value : table)
      mixed = std::rotl((mixed ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15, 29);
  return mixed;
}

}  // namespace

RunState::RunState(Checkpoints* checkpoints, const Migration& migrate) : checkpoints_(checkpoints) {
  std::string state = checkpoints != nullptr ? checkpoints->restored() : "";
  if (state.empty() && checkpoints != nullptr) checkpoints->planned();
  if (state.empty()) return;
  const bool marked = state.starts_with("ino");
  saved_ = Archive(std::move(state));
  if (marked && saved_.next<Mark>() == mark) {
    saved_(output_, saved_key_);
  } else {
    output_ = migrate(saved_, marked ? 3 : 2);
  }
}

Archive* RunState::adopt(const Plan& plan, const std::string& more) {
  if (checkpoints_ == nullptr) return nullptr;
  key_ = Archive::of(plan.walk().id, plan.chains.count, plan.placement.kind(), fingerprint_of(plan.problem()),
                     more);
  return key_ == saved_key_ ? &saved_ : nullptr;
}

void RunState::forget_chains() {
  saved_ = {};
  saved_key_.clear();
}

void RunState::abandon_chains(const Progress& progress) {
  if (!has_chains()) return;
  forget_chains();
  progress.warn(
      fmt::format("the checkpoint's chains are from another release, processor or kind of device: {}",
                  output_.rows > 0 ? fmt::format("its {} rows are kept, and new chains go on", output_.rows)
                                   : "new chains start"));
}

void RunState::save(const Output& output, const std::function<void(Archive&)>& transfer_chains) const {
  auto head = std::tuple(mark, output, key_);
  Archive archive;
  std::apply(archive, head);
  transfer_chains(archive);
  checkpoints_->save(archive.bytes());
}

}  // namespace inandout
