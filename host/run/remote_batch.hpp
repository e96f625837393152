// A batch in another process. The first rank drives the whole run, so tuning and diagnostics see every chain.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/batch.hpp"

namespace inandout {

/// Carries messages, in order, to and from one other rank.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void send(std::string_view message) = 0;
  /// Waits for the next message, and returns its size.
  virtual std::size_t await() = 0;
  /// Takes the next message, which must have this size.
  virtual void receive_into(std::span<std::byte> message) = 0;

  std::string receive() {
    std::string message(await(), '\0');
    receive_into(std::as_writable_bytes(std::span(message)));
    return message;
  }
};

/// The ranks that serve this one; empty in a run of one process. Set it before any run starts.
std::vector<std::unique_ptr<Channel>>& serving_ranks();

/// `gpus` are those that the user named; empty for the CPU. A rank serves one batch at a time.
std::unique_ptr<Batch> make_remote_batch(Channel& channel, const Problem& problem, const BatchSpec& spec,
                                         const std::vector<int>& gpus);

/// Obeys the first rank until it calls `dismiss`. `local_rank` counts the ranks on this machine, and picks
/// the GPU.
void serve(Channel& channel, int local_rank);
void dismiss(Channel& channel);

}  // namespace inandout
