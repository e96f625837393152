// The hidden files of unfinished outputs. They are listed, so that a process that cannot wait for its
// destructors can still remove them.
#pragma once

#include <filesystem>
#include <string_view>

namespace inandout::formats {

/// .NAME.ENDING, in the same folder.
std::filesystem::path hidden_beside(const std::filesystem::path& path, std::string_view ending);

void note_scratch_file(const std::filesystem::path& path);
void forget_scratch_file(const std::filesystem::path& path);
void remove_scratch_files();

}  // namespace inandout::formats
