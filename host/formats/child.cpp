#include "host/formats/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "host/formats/bytes.hpp"
#include "inandout/error.hpp"

namespace inandout::formats {
namespace {

/// Room for the largest file as the library holds it, as a list of entries, and as the message.
constexpr std::size_t memory_allowance = 8 * max_unpacked_bytes;

/// Ends the process if it has not ended, and reaps it.
class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (::waitpid(id_, nullptr, WNOHANG) != 0) return;
    ::kill(id_, SIGKILL);
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

 private:
  pid_t id_;
};

std::size_t address_space_in_use() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * ::sysconf(_SC_PAGESIZE);
}

/// The result's length comes first, since the host program may reap the child and its exit status with it.
[[noreturn]] void serve(const std::function<std::string()>& work, int output, rlim_t address_space,
                        rlim_t cpu_seconds) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGXCPU}) std::signal(signal, SIG_DFL);
  for (const auto& [resource, most] :
       {std::pair{RLIMIT_AS, address_space}, {RLIMIT_CPU, cpu_seconds}, {RLIMIT_CORE, 0}}) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    ::setrlimit(resource, &limit);
  }
  try {
    const std::string result = work();
    const std::size_t length = result.size();
    if (write_all(output, {reinterpret_cast<const char*>(&length), sizeof length})) write_all(output, result);
  } catch (...) {
    ::_exit(1);
  }
  ::_exit(0);
}

[[noreturn]] void fail_to_start(const std::filesystem::path& path) {
  throw Error(fmt::format("cannot start a process to read {}: {}", path.string(),
                          std::generic_category().message(errno)));
}

}  // namespace

std::optional<std::string> run_in_child(const std::function<std::string()>& work, std::size_t cpu_seconds,
                                        const std::filesystem::path& path) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(path);
  const Descriptor input(ends[0]);
  Descriptor output(ends[1]);
  const rlim_t address_space = address_space_in_use() + memory_allowance;
  const pid_t id = ::fork();
  if (id < 0) fail_to_start(path);
  if (id == 0) serve(work, output.get(), address_space, cpu_seconds);

  const Child child(id);
  output.close();
  std::string bytes = read_bytes(input, path, [](std::size_t /*size*/) {});
  std::size_t length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.erase(0, sizeof length).size() != length) return std::nullopt;
  return bytes;
}

}  // namespace inandout::formats
