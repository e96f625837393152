#include "host/oracle/mapped_oracle.hpp"

#include "host/oracle/convexity.hpp"
#include "inandout/error.hpp"
#include "kernels/bodies/membership/membership.hpp"

namespace inandout::oracle {

AffineMap AffineMap::of_ball(std::span<const double> centre, double radius) {
  AffineMap map{view(centre), Matrix::Identity(std::ssize(centre), std::ssize(centre))};
  map.rescale(radius);
  return map;
}

void AffineMap::rescale(double length) {
  basis *= length;
  log_determinant += dimension() * std::log(length);
}

MappedOracle::MappedOracle(Membership membership, AffineMap map, std::optional<certify::ProvedFrame> proved)
    : membership_(std::move(membership)),
      map_(std::move(map)),
      point_map_(span_of(map_.shift), span_of(map_.basis)),
      proved_(std::move(proved)) {}

void MappedOracle::contains(std::span<const double> points, std::span<std::uint8_t> inside) const {
  membership_.on_host(point_map_(points), inside);
}

BodyTraits MappedOracle::traits() const {
  // The function's own cost is unknown, and the map's is that of d facets.
  return {Query::membership, 4 * map_.dimension(), membership_.concurrent, membership_.on_gpu != nullptr};
}

std::unique_ptr<Walker> MappedOracle::make_gpu_walker(int rule) const {
  return membership_.on_gpu->make_walker(rule, span_of(map_.shift), span_of(map_.basis));
}

std::unique_ptr<CertifiedWalker> MappedOracle::make_gpu_certified_walker() const {
  return membership_.on_gpu->make_certified_walker(span_of(map_.shift), span_of(map_.basis));
}

const certify::ProvedFrame& MappedOracle::proved() const {
  if (!proved_) throw InputError("this body has no proved radii, so it cannot be certified");
  return *proved_;
}

void MappedOracle::require_convex(std::span<const double> points) const {
  const int count = static_cast<int>(points.size()) / map_.dimension();
  probe_segments(membership_.on_host, view(point_map_(points).data(), count, map_.dimension()), count);
}

Frame frame_of(const Membership& membership, const AffineMap& map, const Frame* embedding,
               std::optional<certify::ProvedFrame> proved) {
  Frame frame;
  frame.dimension = map.dimension();
  const bool embedded = embedding != nullptr;
  frame.basis = to_vector(embedded ? product(basis_of(*embedding), map.basis) : map.basis);
  frame.shift = to_vector(embedded ? view(embedding->shift) + basis_of(*embedding) * map.shift : map.shift);
  frame.log_jacobian = map.log_determinant + (embedded ? embedding->log_jacobian : 0);
  frame.oracle = std::make_shared<MappedOracle>(membership, map, std::move(proved));
  return frame;
}

}  // namespace inandout::oracle
