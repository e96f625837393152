// A user's own compiler builds the kernels for a membership functor, so it must be told which rules to build.
#pragma once

#include <tuple>

#include "kernels/walks/shared/trial_chain.cuh"
// The rules follow the back end's definitions.
#include "kernels/walks/ball/rule-inl.hpp"
#include "kernels/walks/in_and_out/rule-inl.hpp"

namespace inandout::cuda {

using MembershipRules = std::tuple<RuleTag<InAndOut>, RuleTag<BallWalk>>;

/// A rule's place in that list. It fails to compile for one that is not there.
template <template <class, bool> class Rule, int place = 0>
constexpr int membership_rule() {
  if constexpr (std::is_same_v<std::tuple_element_t<place, MembershipRules>, RuleTag<Rule>>) {
    return place;
  } else {
    return membership_rule<Rule, place + 1>();
  }
}

}  // namespace inandout::cuda
