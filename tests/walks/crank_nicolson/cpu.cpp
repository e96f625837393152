#define INANDOUT_RULE_HEADER "tests/walks/crank_nicolson/rule-inl.hpp"
#define INANDOUT_RULE CrankNicolson
#define INANDOUT_LAUNCHER make_crank_nicolson_walker
#include "kernels/walks/shared/trials_cpu.hpp"
