#pragma once

#include <cstddef>
#include <functional>

namespace inandout {

/// Runs `work` on this thread, with `threads` threads (0 for every core) serving the loops inside it.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads that gives.
int threads_given(int threads);

/// The number of threads that a loop started here would use.
int thread_count();

/// Calls body(0) to body(count - 1) in any order, and rethrows the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls run(first) for each group of `size` items: in parallel, or else on the calling thread.
void for_each_group(std::size_t items, int size, bool concurrent, const std::function<void(int)>& run);

}  // namespace inandout
