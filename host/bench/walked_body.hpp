#pragma once

#include <memory>

#include "host/bench/known_body.hpp"
#include "host/plan/slack_frame.hpp"

namespace inandout {

/// A known body in the frame that chains walk in: its own, or that of its edges.
class WalkedBody {
 public:
  WalkedBody(const KnownBody& body, bool on_edges) : body_(body) {
    if (on_edges) edges_ = slack_frame(body.frame(), Progress());
    if (on_edges && !edges_) throw Error("the body has no edges worth walking");
  }

  Problem problem() const {
    Problem problem = body_.problem();
    if (edges_) problem.normals = edges_->frame.normals;
    if (edges_) problem.basis = edges_->frame.basis;
    return problem;
  }

  std::vector<float> to_walked(const std::vector<float>& points) const {
    return edges_ ? mapped(edges_->from_rounded, points) : points;
  }
  std::vector<float> to_known(const std::vector<float>& points) const {
    return edges_ ? mapped(edges_->frame.basis, points) : points;
  }

 private:
  const KnownBody& body_;
  std::unique_ptr<SlackFrame> edges_;
};

}  // namespace inandout
