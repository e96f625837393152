// Each pass lets In-and-Out chains diffuse by a few times their own variance, and then whitens by their
// covariance. A direction in which the body is longer than the chains have seen doubles in each pass, so an
// axis ratio costs only its logarithm.
#include "host/oracle/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/plan/planner.hpp"
#include "host/run/devices.hpp"
#include "inandout/error.hpp"
#include "kernels/parallel.hpp"
#include "kernels/walks/in_and_out/cooling.hpp"

namespace inandout::oracle {
namespace {

constexpr int most_passes = 200;
constexpr int snapshots = 4;
/// The variance that a free coordinate gains before the first snapshot, and between two.
constexpr double settling_gain = 2;
constexpr double snapshot_gain = 0.7;
/// A pass that finds every variance between these has found nothing new. A free one would be near 4.
constexpr double least_variance = 0.4;
constexpr double most_variance = 2;
/// Added to each variance, so that chains which have not moved yet do not flatten the map.
constexpr double variance_floor = 1e-3;
/// The factor by which rounding a chain's point may carry it outwards.
constexpr double single_precision = 1 + 1e-6;
/// Doubles could not resolve a density that is this much wider than its level set at the start.
constexpr double most_spread = 1e15;
/// Once the variances are near 1, the body's reach along an axis is sought within this factor of 1.
constexpr double most_reach = 1e3;
constexpr int most_steering_rounds = 16;
/// A body whose radii are within this ratio is left as it is stated.
constexpr double round_enough = 2;

/// Returns whether the chains got that far.
bool diffuse(Batch& batch, double goal) {
  const double most_steps = 2.0 * batch.dimension() * batch.dimension() + 16;
  double gained = 0;
  for (int round = 0; round < most_steering_rounds && gained < goal; ++round) {
    const double h = batch.parameters().step * batch.parameters().step;
    gained += steer_step_size(batch, static_cast<int>(std::clamp(0.5 * goal / h, 2.0, most_steps)));
  }
  return gained >= goal;
}

bool is_near_isotropic(const Moments& moments) {
  const auto identity = Matrix::Identity(moments.mean.size(), moments.mean.size());
  return moments.mean.norm() < 1 && cholesky(moments.covariance - least_variance * identity) &&
         cholesky(most_variance * identity - moments.covariance);
}

/// Chains on an epigraph lose only about one unit of height a step. While they keep falling, the law is made
/// hotter, so that a start far from the mode costs only the logarithm of its height.
class Thermostat {
 public:
  double coldness() const { return coldness_; }

  /// `fall` is that of the mean potential over a pass. At rest its spread is the root of the dimension.
  void update(double fall, int dimension) {
    falling_passes_ = fall > 1.5 * std::sqrt(dimension) ? falling_passes_ + 1 : 0;
    if (falling_passes_ >= 2) coldness_ /= 4;
    if (falling_passes_ == 0) coldness_ = std::min(1.0, 2 * coldness_);
  }

 private:
  double coldness_ = 1;
  int falling_passes_ = 0;
};

/// Changes the map so that these moments become 0 and I, and carries the points along.
void whiten(const Moments& moments, AffineMap& map, std::vector<float>& points) {
  const int d = map.dimension();
  const std::optional<Matrix> root = cholesky(moments.covariance + variance_floor * Matrix::Identity(d, d));
  if (!root) throw NotConverged("the chains' covariance overflowed while rounding");
  map.log_determinant += root->diagonal().array().log().sum();
  map.shift += map.basis * moments.mean;
  map.basis = product(map.basis, *root);
  points = to_vector<float>(
      product(points_of(points, d).rowwise() - moments.mean.transpose(), whitening_axes(*root)));
}

void require_within(const AffineMap& start, double radius, const AffineMap& map, const Matrix& points) {
  if (radius == infinity) return;
  const double unit = start.basis(0, 0);
  const Matrix offsets =
      product(points, map.basis.transpose()).rowwise() + (map.shift - start.shift).transpose();
  const double farthest = (offsets / unit).rowwise().norm().maxCoeff();
  if (farthest > radius * single_precision)
    throw InputError(
        fmt::format("the oracle accepts a point at {:.4g} from the centre, beyond the outer radius of {:.4g}",
                    farthest * unit, radius * unit));
}

/// The first map's axes are widths of a level set.
void require_finite_spread(const AffineMap& start, const AffineMap& map) {
  for (int j = 0; j + 1 < map.dimension(); ++j)
    if (map.basis.row(j).norm() > most_spread * start.basis(j, j))
      throw InputError(fmt::format(
          "the density has no finite integral: its chains spread without limit in variable {}", j + 1));
}

/// The body holds the points reached along each axis, so it holds their hull and the ball in that.
void fit_unit_ball(const Membership& membership, AffineMap& map) {
  const Vector reaches = axis_reaches(membership, map, 1 / most_reach, most_reach);
  if (reaches.minCoeff() == 0)
    throw InputError("the oracle's set is not convex: the mean of points inside it is outside");
  map.rescale(1 / reaches.cwiseInverse().norm());
}

AffineMap run_passes(const Membership& membership, const AffineMap& start, const RoundingJob& job,
                     const std::string& device, const Progress& progress) {
  const int d = start.dimension();
  const int chains = round_up(std::max(128, 12 * d), 16);
  AffineMap map = start;
  Frame frame = frame_of(membership, map);
  const WalkCost cost = walks::in_and_out.cost(facets_of(frame));
  const Placement placement = choose_device(
      device, {5.0 * chains * cost.step_operations * cost.steps_per_sample, 0, frame.oracle.get()}, progress);
  const auto poll = [&](double /*share*/) { progress.poll("rounding"); };
  const std::vector<double> zeros(d);
  std::vector<float> points(d);
  Thermostat thermostat;
  StepParameters parameters{2.0F / static_cast<float>(d), 2};

  for (std::uint32_t pass = 0, quiet = 0; pass < most_passes; ++pass) {
    frame = frame_of(membership, map);
    Problem problem = facets_of(frame);
    const Vector slope = (job.lifted ? thermostat.coldness() : 0) * map.basis.row(d - 1);
    if (job.lifted) {
      problem.precision = zeros;
      problem.slope = span_of(slope);
    }
    // Restarts 0 and 1 are the samplers', whose seed may be this one.
    const auto batch =
        make_batch(problem, {&walks::in_and_out, chains, {0, 0, Purpose::pilot, pass + 2}, poll}, placement);
    batch->place(points);
    batch->set_parameters(parameters);
    Matrix seen(snapshots * chains, d);
    bool diffused = true;
    for (int snapshot = 0; snapshot < snapshots; ++snapshot) {
      diffused &= diffuse(*batch, snapshot == 0 ? settling_gain : snapshot_gain);
      points = batch->read(chains);
      seen.middleRows(snapshot * chains, chains) = points_of(points, d);
    }
    parameters = batch->parameters();
    require_within(start, job.outer_radius, map, seen);

    const Moments moments(std::move(seen));
    whiten(moments, map, points);
    if (job.lifted) require_finite_spread(start, map);
    quiet = diffused && thermostat.coldness() == 1 && is_near_isotropic(moments) ? quiet + 1 : 0;
    thermostat.update(-slope.dot(moments.mean), d);
    if (quiet == 2) {
      fit_unit_ball(membership, map);
      return map;
    }
  }
  throw NotConverged(fmt::format(
      "the chains' covariance had not settled after {} passes of rounding: {}", most_passes,
      job.lifted ? "the density may have no finite integral, or the start may be very far from its mode"
                 : "the set may not be convex, or may be too thin for double precision"));
}

}  // namespace

Vector axis_reaches(const Membership& membership, const AffineMap& map, double least, double most) {
  const int d = map.dimension();
  const MappedOracle oracle(membership, map);
  // Bisects the logarithm of the reach, both ways along each axis.
  Vector low = Vector::Constant(2 * d, std::log(least));
  Vector seen = Vector::Zero(2 * d);
  Matrix points = Matrix::Zero(2 * d, d);
  std::vector<std::uint8_t> inside(2 * d);
  for (double gap = std::log(most / least); gap > 0.01; gap /= 2) {
    for (int k = 0; k < 2 * d; ++k) points(k, k % d) = (k < d ? 1 : -1) * std::exp(low[k] + gap / 2);
    oracle.contains(span_of(points), inside);
    for (int k = 0; k < 2 * d; ++k)
      if (inside[k] != 0) seen[k] = std::exp(low[k] += gap / 2);
  }
  return seen.head(d).cwiseMin(seen.tail(d));
}

AffineMap round_by_samples(const Membership& membership, const AffineMap& start, const RoundingJob& job,
                           const RoundingOptions& options, const Progress& progress) {
  AffineMap map;
  with_threads(options.control.threads,
               [&] { map = run_passes(membership, start, job, options.device, progress); });
  return map;
}

Body bounded_body(const Membership& membership, const AffineMap& map, const certify::Extent& extent,
                  Polytope polytope, const Frame* embedding, const RoundingOptions& options,
                  const Progress& progress) {
  // Only a radius that the user stated needs checking.
  const RoundingJob job{false, embedding == nullptr ? extent.outer_radius : infinity};
  const AffineMap rounded =
      extent.outer_radius <= round_enough ? map : round_by_samples(membership, map, job, options, progress);
  auto body = std::make_shared<Prepared>();
  body->polytope = std::move(polytope);
  body->status = Status::bounded;
  body->frame = frame_of(membership, rounded, embedding,
                         certify::ProvedFrame{frame_of(membership, map, embedding), extent});
  return Body(std::move(body));
}

Polytope named_space(std::size_t variables, const RoundingOptions& options) {
  // A map has dimension^2 entries, and rounding takes about dimension^5 operations.
  constexpr std::size_t most_variables = 1000;
  if (variables < 1 || variables > most_variables)
    throw InputError(fmt::format("there are {} variables, but an oracle must have from 1 to {}", variables,
                                 most_variables));
  if (!options.names.empty() && options.names.size() != variables)
    throw InputError(fmt::format("there are {} names for {} variables", options.names.size(), variables));
  Polytope space(variables);
  for (std::size_t j = 0; j < options.names.size(); ++j) space.variables[j].name = options.names[j];
  return space;
}

}  // namespace inandout::oracle
