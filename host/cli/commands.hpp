#pragma once

#include "host/cli/arguments.hpp"

namespace inandout::cli {

/// The command's one body, whose caveats are shown once it is prepared.
BodySource only_body(const Arguments& arguments, Console& console);

void run_info(const Arguments& arguments, Console& console);
void run_prepare(const Arguments& arguments, Console& console);
void run_sample(const Arguments& arguments, Console& console);
void run_volume(const Arguments& arguments, Console& console);
void run_bench(const Arguments& arguments, Console& console);

}  // namespace inandout::cli
