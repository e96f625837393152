// Runs that can be resumed, and volumes of many bodies.
#pragma once

#include <exception>

#include "inandout/certify.hpp"
#include "inandout/files.hpp"
#include "inandout/volume.hpp"

namespace inandout {

/// How a polytope is read, and changed before it is prepared, as by the command's flags of the same names.
struct BodyOptions {
  bool relax_integers = false;
  /// Each is NAME=LOW:HIGH.
  std::vector<std::string> bounds = {};  // NOLINT(readability-redundant-member-init): it may be left out
  std::optional<double> default_bound = std::nullopt;
  std::optional<double> objective_fraction = std::nullopt;
  std::optional<double> tolerance = std::nullopt;
};

/// A body, or what to make it from when its turn comes. A resumed run does not prepare it again.
/// Where bodies run side by side, the callbacks are called on the body's own thread.
struct BodySource {
  BodySource(Body body) : prepared(std::move(body)) {}
  BodySource(Polytope stated, BodyOptions how = {}) : polytope(std::move(stated)), options(std::move(how)) {}
  BodySource(std::filesystem::path path, BodyOptions how = {})
      : file(std::move(path)), options(std::move(how)) {}

  std::filesystem::path file;
  std::optional<Polytope> polytope;
  std::optional<Body> prepared;  ///< used as it is
  BodyOptions options;
  /// Gives the run's target in this body's own variables, where their order differs between bodies.
  std::function<Target(const Polytope&)> target;
  std::function<void(const Body&)> on_prepared;
};

/// A resumed run ends exactly as an unbroken one. A checkpoint for another body, target or option is refused
/// with an `InputError` that names it, and so is a body given by an oracle, which cannot be saved.
/// A run that succeeds removes its checkpoint. It takes the place of `RunOptions::checkpoints`.
struct CheckpointOptions {
  bool resume = false;  ///< go on from a checkpoint if there is one, instead of refusing to replace it
  double seconds = 10;  ///< between checkpoints; with infinity, none is written or looked for
  /// Messages name flags, and volumes that are given no folder take one named after their first file.
  bool as_command = false;
};

struct FileOptions {
  Precision precision = Precision::float64;
  double min_ess = 0;                  ///< as for `Sampler::draw`
  CheckpointOptions checkpoints = {};  ///< kept in the folder PATH.resume
  /// For a certified run: called before any chain moves.
  std::function<void(const CertifiedPlan&)> on_plan = nullptr;
};

struct CertifiedRun {
  CertifiedPlan plan;
  CertifiedReport report;
};

/// Streams rows to a file as `open_file_sink` does. An empty path is standard output, and a pipe has no
/// checkpoints.
SampleReport sample_to_file(const BodySource& body, const std::filesystem::path& path, std::int64_t rows,
                            const SampleOptions& options = {}, const FileOptions& file = {});
CertifiedRun sample_certified_to_file(const BodySource& body, const std::filesystem::path& path,
                                      std::int64_t rows, const CertifyOptions& options = {},
                                      const FileOptions& file = {});

/// `volume`, with its checkpoint in a folder of its own.
VolumeEstimate volume(const BodySource& body, const VolumeOptions& options,
                      const std::filesystem::path& folder, const CheckpointOptions& checkpoints = {});

struct VolumeResult {
  VolumeEstimate estimate;
  std::string caveats;  ///< what reading and preparation had to assume
  /// Set where the body failed, or the run was stopped first. The estimate then has only its seed.
  std::exception_ptr error;
};

/// Body i gets the estimate of `volume` with the seed plus i, and one that fails loses no other result.
/// Without a folder there is no checkpoint. `store` is given the results while their checkpoint still exists.
std::vector<VolumeResult> volumes(const std::vector<BodySource>& bodies, const VolumeOptions& options = {},
                                  const std::filesystem::path& folder = {},
                                  const CheckpointOptions& checkpoints = {},
                                  const std::function<void(std::span<const VolumeResult>)>& store = nullptr);

}  // namespace inandout
