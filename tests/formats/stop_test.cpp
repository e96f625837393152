#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "host/formats/bytes.hpp"
#include "host/formats/child.hpp"
#include "host/formats/readers.hpp"
#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

constexpr auto until_next_poll = std::chrono::milliseconds(25);

Control limited(double seconds) {
  Control control;
  control.max_seconds = seconds;
  return control;
}

TEST(Stop, AStalledPipeMeetsTheTimeLimit) {
  const Folder folder;
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_THROW(read_polytope(folder / "pipe", {.control = limited(0.1)}), NotConverged) << "with no writer";
  const formats::Descriptor writer(::open((folder / "pipe").c_str(), O_RDWR | O_CLOEXEC));
  ASSERT_TRUE(formats::write_all(writer.get(), "1,2\n"));
  EXPECT_THROW(read_table(folder / "pipe", limited(0.1)), NotConverged) << "with a silent one";
}

TEST(Stop, ALateWriterIsAwaited) {
  const Folder folder;
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::jthread writer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(120));
    folder.write("pipe", triangle_csv);
  });
  EXPECT_EQ(read_polytope(folder / "pipe").constraints.size(), 3);
}

TEST(Stop, EveryReaderPollsAfterTheBytesHaveCome) {
  const auto repeated = [](std::string_view piece) {
    std::string text;
    for (int i = 0; i < 3000; ++i) text += piece;
    return text;
  };
  const auto expect_stop = [](const std::string& text, const auto& read) {
    const formats::Source source("a", text);
    int polls = 0;
    Control control;
    control.should_stop = [&] { return ++polls > 1; };  // the scope itself polls first
    const Progress progress(control);
    const ProgressScope stage(progress, "reading");
    std::this_thread::sleep_for(until_next_poll);
    EXPECT_THROW(read(source), Interrupted) << text.substr(0, 40);
  };
  expect_stop(repeated("1,2\n"), formats::read_csv);
  expect_stop("begin\n3000 2 real\n" + repeated("1 2\n") + "end", formats::read_ine);
  expect_stop("3000 2\n" + repeated("1 2\n"), formats::read_latte);
  expect_stop(std::string(cell_json), formats::read_cobra_json);
  expect_stop(std::string(cell_fbc2), formats::read_sbml);
  expect_stop(repeated("*\n") + std::string(plan_mps),
              [](const auto& source) { formats::read_mps(source, {}); });
  expect_stop("st\n" + repeated("x <= 1\n") + "end",
              [](const auto& source) { formats::read_lp(source, {}); });
}

TEST(Stop, AChildThatHangsIsEndedAndOneThatCrashesGivesNothing) {
  EXPECT_EQ(formats::run_in_child([]() -> std::string { std::abort(); }, 5, "a"), std::nullopt);
  const Progress hurried(limited(0.1));
  const ProgressScope stage(hurried, "reading");
  EXPECT_THROW(formats::run_in_child([] { return std::to_string(::sleep(60)); }, 5, "a"), NotConverged);
}

}  // namespace
}  // namespace inandout::test
