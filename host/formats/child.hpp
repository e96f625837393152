#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace inandout::formats {

/// Runs `work` on the file `path` in a child process with limited memory and time, for a library that can
/// neither be stopped nor be trusted with a damaged file. Gives its result, or none if it crashed or threw.
std::optional<std::string> run_in_child(const std::function<std::string()>& work, std::size_t cpu_seconds,
                                        const std::filesystem::path& path);

}  // namespace inandout::formats
