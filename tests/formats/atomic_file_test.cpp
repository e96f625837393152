#include "host/formats/atomic_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

namespace fs = std::filesystem;
using formats::AtomicFile;
using testing::ThrowsMessage;

TEST(AtomicFile, ReplacesOnlyOnCommitAndKeepsPermissions) {
  const Folder folder;
  const auto path = folder.write("a", "old");
  constexpr auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(path, permissions);
  AtomicFile file(path);
  file.write("now");
  file.overwrite(1, "e");
  EXPECT_EQ(folder.read("a"), "old");
  file.commit();
  EXPECT_EQ(folder.read("a"), "new");
  EXPECT_EQ(fs::status(path).permissions(), permissions);
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(AtomicFile, AFailedWriteLeavesOnlyTheEarlierFile) {
  const Folder folder;
  const auto path = folder.write("a", "old");
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{4, usual.rlim_max};
  std::string message;
  ::setrlimit(RLIMIT_FSIZE, &small);
  try {
    AtomicFile(path).write("too long");
  } catch (const Error& error) {
    message = error.what();
  }
  ::setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(message, HasSubstr("File too large"));
  EXPECT_EQ(folder.read("a"), "old");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(AtomicFile, HasItsPathToItselfUntilItIsDone) {
  const Folder folder;
  fs::create_symlink("a", folder / "link");
  // As a killed run leaves it.
  folder.write(".a.lock", "");
  AtomicFile first(folder / "a");
  EXPECT_THAT(refusal([&] { AtomicFile second(folder / "link"); }), HasSubstr("another run is writing it"));
  first.commit();
  AtomicFile(folder / "link").commit();
  EXPECT_EQ(folder.file_count(), 2);
}

TEST(AtomicFile, WritesThroughALinkEvenToANewFile) {
  const Folder folder;
  fs::create_symlink("target", folder / "link");
  AtomicFile file(folder / "link");
  file.write("new");
  file.commit();
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.read("target"), "new");
}

TEST(AtomicFile, RefusesAnUnwritablePathAtOnce) {
  const Folder folder;
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(refusal([&] { AtomicFile file(folder / "absent/a"); }), HasSubstr("its folder does not exist"));
  EXPECT_THAT(refusal([&] { AtomicFile file(folder / "."); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal([&] { AtomicFile file(folder / "loop"); }), HasSubstr("symbolic links"));
}

TEST(AtomicFile, WritesToAPipeAndReportsItsClosing) {
  const Folder folder;
  const auto path = folder / "pipe";
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  AtomicFile file(path);
  file.write("x");
  char received = 0;
  EXPECT_EQ(::read(reader, &received, 1), 1);
  EXPECT_EQ(received, 'x');
  ::close(reader);
  EXPECT_THAT([&] { file.write("y"); }, ThrowsMessage<Error>(HasSubstr("the reader closed the pipe")));
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST(AtomicFile, ReportsAFullDisk) {
  if (!fs::is_character_file("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  EXPECT_THAT([] { AtomicFile("/dev/full").write("x"); },
              ThrowsMessage<Error>(HasSubstr("the disk is full")));
}

}  // namespace
}  // namespace inandout::test
