#include "kernels/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#ifdef INANDOUT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace inandout {

int threads_given(int threads) {
  const int cores = tbb::info::default_concurrency();
  return threads > 0 ? std::min(threads, cores) : cores;
}

void with_threads(int threads, const std::function<void()>& work) {
  tbb::task_arena(threads_given(threads)).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
#ifdef INANDOUT_THREAD_SANITIZER
  // The sanitizer cannot see into a packaged TBB, so it is told what a loop orders.
  char start = 0;
  char end = 0;
  using Ordering = std::unique_ptr<void, void (*)(void*)>;
  __tsan_release(&start);
  const Ordering join(&end, __tsan_acquire);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    __tsan_acquire(&start);
    const Ordering leave(&end, __tsan_release);
    body(index);
  });
#else
  tbb::parallel_for(std::size_t{0}, count, body);
#endif
}

void for_each_group(std::size_t items, int size, bool concurrent, const std::function<void(int)>& run) {
  const std::size_t groups = (items + size - 1) / size;
  const auto run_group = [&](std::size_t group) { run(static_cast<int>(group) * size); };
  if (concurrent) return parallel_for(groups, run_group);
  for (std::size_t group = 0; group < groups; ++group) run_group(group);
}

}  // namespace inandout
