#define INANDOUT_RULE_HEADER "kernels/walks/in_and_out/rule-inl.hpp"
#define INANDOUT_RULE InAndOut
#define INANDOUT_LAUNCHER make_in_and_out_walker
#include "kernels/walks/shared/trials_cpu.hpp"
