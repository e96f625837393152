// On loading, OpenBLAS starts a thread for each core that the process may use, and each spins for about 0.1
// s. We never use them. The environment cannot be changed that early, so the process keeps to one core until
// its libraries have loaded. This file goes into programs only: a host such as Python keeps its own settings.
#include <sched.h>

namespace {

cpu_set_t allowed;
bool confined = false;

// It runs before the sanitizers are ready.
__attribute__((no_sanitize("address", "thread", "undefined"))) void confine() {
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  static cpu_set_t one;
  CPU_SET(core, &one);
  confined = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) void (*const before_libraries)() = confine;

__attribute__((constructor(101))) void release() {
  if (confined) sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace
