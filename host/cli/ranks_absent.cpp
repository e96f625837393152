// For a build without MPI.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "host/cli/ranks.hpp"

namespace inandout::cli {

int run_on_ranks(const std::function<int()>& program) {
  if (const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
      size != nullptr && std::string_view(size) != "1")
    std::fputs("inandout: warning: this build has no MPI, so each rank does the whole job\n", stderr);
  return program();
}

}  // namespace inandout::cli
