#pragma once

#include <memory>

#include "host/bench/known_body.hpp"
#include "host/prepare/matrix.hpp"
#include "host/sample/edges.hpp"

namespace inandout {

/// A known body in the frame that chains walk in: its own, or that of its edges.
class WalkedBody {
 public:
  WalkedBody(const KnownBody& body, bool on_edges) : body_(body) {
    if (on_edges) edges_ = edge_frame(body.frame(), Watch());
    if (on_edges && !edges_) throw Error("the body has no edges worth walking");
  }

  Problem problem() const {
    Problem problem = body_.problem();
    if (edges_) problem.normals = edges_->frame.normals;
    if (edges_) problem.basis = edges_->frame.basis;
    return problem;
  }

  std::vector<float> to_walked(std::vector<float> points) const { return converted(std::move(points), true); }
  std::vector<float> to_known(std::vector<float> points) const { return converted(std::move(points), false); }

 private:
  std::vector<float> converted(std::vector<float> points, bool inverted) const {
    if (!edges_) return points;
    const int d = body_.frame().dimension;
    prepare::Matrix map(d, d, edges_->frame.basis);
    if (inverted) invert(map);
    const prepare::Matrix rows(static_cast<int>(points.size() / d), d, {points.begin(), points.end()});
    const prepare::Vector values = times_transposed(rows, map, d).values;
    return {values.begin(), values.end()};
  }

  const KnownBody& body_;
  std::unique_ptr<EdgeFrame> edges_;
};

}  // namespace inandout
