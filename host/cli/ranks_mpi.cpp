// MPI's own error handler ends the job when a rank is lost.
#include <fmt/format.h>
#include <mpi.h>

#include <climits>
#include <thread>

#include "host/cli/console.hpp"
#include "host/cli/ranks.hpp"
#include "host/run/remote_batch.hpp"
#include "inandout/error.hpp"

namespace inandout::cli {
namespace {

class MpiChannel final : public Channel {
 public:
  explicit MpiChannel(int peer) : peer_(peer) {}

  void send(std::string_view message) override {
    if (message.size() > INT_MAX) throw Error("a message between ranks would pass 2 GB: use fewer chains");
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_BYTE, peer_, 0, MPI_COMM_WORLD, &request);
    wait_until([&](int* done) { MPI_Test(&request, done, MPI_STATUS_IGNORE); });
  }

  std::size_t await() override {
    MPI_Status status;
    wait_until([&](int* arrived) { MPI_Iprobe(peer_, 0, MPI_COMM_WORLD, arrived, &status); });
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    return size;
  }

  void receive_into(std::span<std::byte> message) override {
    await();
    MPI_Recv(message.data(), static_cast<int>(message.size()), MPI_BYTE, peer_, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }

 private:
  /// MPI's own waits would hold a core while the first rank prepares, and would ignore a signal.
  template <class Test>
  void wait_until(Test test) const {
    const Stopwatch clock;
    for (int done = 0; test(&done), done == 0;) {
      if (clock.seconds() < 0.002) continue;
      if (peer_ != 0 && is_stop_requested()) throw Interrupted();
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  int peer_;
};

int rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

int lead(const std::function<int()>& program) {
  int size = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int rank = 1; rank < size; ++rank) serving_ranks().push_back(std::make_unique<MpiChannel>(rank));
  const int code = program();
  // After a failure, a rank may be in the middle of an order.
  if (code != 0 && size > 1) MPI_Abort(MPI_COMM_WORLD, code);
  for (const auto& rank : serving_ranks()) dismiss(*rank);
  return code;
}

int follow(int local_rank) {
  try {
    MpiChannel leader(0);
    serve(leader, local_rank);
  } catch (const std::exception& error) {
    fmt::print(stderr, "inandout: rank {}: {}\n", rank_in(MPI_COMM_WORLD), error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return 0;
}

}  // namespace

int run_on_ranks(const std::function<int()>& program) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const int code = rank_in(MPI_COMM_WORLD) == 0 ? lead(program) : follow(rank_in(machine));
  MPI_Finalize();
  return code;
}

}  // namespace inandout::cli
