// Unfinished outputs, locks and temporary copies. They are listed, so that a process that cannot wait for its
// destructors can still remove them.
#pragma once

#include <filesystem>
#include <string_view>

#include "host/formats/bytes.hpp"

namespace inandout::formats {

/// .NAME.ENDING, in the same folder.
std::filesystem::path hidden_beside(const std::filesystem::path& path, std::string_view ending);

void note_scratch_file(const std::filesystem::path& path);
void forget_scratch_file(const std::filesystem::path& path);
void remove_scratch_files();

/// Takes over an open file, keeps it on the list, and removes it in the end.
class ScratchFile {
 public:
  ScratchFile(std::filesystem::path path, int descriptor);
  ~ScratchFile();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace inandout::formats
