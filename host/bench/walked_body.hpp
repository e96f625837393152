#pragma once

#include <memory>

#include "host/bench/known_body.hpp"
#include "host/plan/slack_frame.hpp"
#include "inandout/error.hpp"

namespace inandout {

/// A known body in the frame that chains walk in: its own, or that of its slacks.
class WalkedBody {
 public:
  WalkedBody(const KnownBody& body, bool in_slacks) : body_(body) {
    if (in_slacks) slack_ = slack_frame(body.frame(), Progress());
    if (in_slacks && !slack_) throw Error("the body has no slack coordinates worth walking");
  }

  Problem problem() const { return problem_of(slack_ ? slack_->frame : body_.frame()); }

  std::vector<float> to_walked(const std::vector<float>& points) const {
    return slack_ ? mapped(slack_->from_rounded, points) : points;
  }
  std::vector<float> to_known(const std::vector<float>& points) const {
    return slack_ ? mapped(slack_->frame.basis, points) : points;
  }

 private:
  const KnownBody& body_;
  std::unique_ptr<SlackFrame> slack_;
};

}  // namespace inandout
