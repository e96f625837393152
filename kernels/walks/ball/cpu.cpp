#define INANDOUT_RULE_HEADER "kernels/walks/ball/rule-inl.hpp"
#define INANDOUT_RULE BallWalk
#define INANDOUT_LAUNCHER make_ball_walker
#include "kernels/walks/shared/trials_cpu.hpp"
