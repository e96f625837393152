// What a job keeps in a checkpoint: its output so far, and the chains that were making more.
#pragma once

#include <functional>
#include <string>

#include "host/plan/planner.hpp"
#include "kernels/archive.hpp"

namespace inandout {

/// The rows that have reached the sink.
struct Output {
  std::int64_t rows = 0;
  double ess = 0;  ///< that they have at least
  std::uint64_t queries = 0;
  std::uint64_t exhausted = 0;

  void put_in(SampleReport& report) const {
    report.rows = rows;
    report.ess = ess;
    report.oracle_queries = queries;
    report.exhausted = exhausted;
  }
};

/// Chains go on only under the very plan that made them. Another processor, kind of device or release may
/// give another plan, and the job then keeps its output and starts new chains.
class RunState {
 public:
  /// Reads the output from the state of a format that had it among the chains.
  using Migration = std::function<Output(Archive& state, int format)>;

  RunState() = default;
  /// Loads what `checkpoints`, which may be null, restores.
  RunState(Checkpoints* checkpoints, const Migration& migrate);

  const Output& output() const { return output_; }
  bool has_chains() const { return saved_.loading(); }

  /// Takes the plan that later saves belong to, with whatever else the chains' future depends on. Returns the
  /// saved chains if they are this plan's, and otherwise null.
  Archive* adopt(const Plan& plan, const std::string& more = {});
  /// Frees the saved chains once they are loaded.
  void forget_chains();
  /// The same where they could not be, which the user is told.
  void abandon_chains(const Progress& progress);

  bool is_due() const { return checkpoints_ != nullptr && checkpoints_->due(); }
  void save(const Output& output, const std::function<void(Archive&)>& transfer_chains) const;

 private:
  Checkpoints* checkpoints_ = nullptr;
  Output output_;
  Archive saved_;
  std::string saved_key_, key_;
};

}  // namespace inandout
