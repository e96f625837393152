// Drives the built program as a user would.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace inandout::testing {

using ::testing::HasSubstr;

class Cli : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "inandout-cli-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    write("triangle.ine", "begin\n3 3 integer\n0 1 0\n0 0 1\n1 -1 -1\nend\n");
    write("kept.csv", "earlier\n");
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
  }
  std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(folder_ / name).rdbuf()).str();
  }

  /// Runs a shell line in which `io` is the program, and returns its exit code.
  int shell(const std::string& line) const {
    const std::string script = "cd '" + folder_.string() +
                               "'; program='" INANDOUT_PROGRAM "'; io() { \"$program\" \"$@\"; }; { " + line +
                               "; } >out 2>err";
    // NOLINTNEXTLINE(bugprone-command-processor): these tests are shell lines
    return WEXITSTATUS(std::system(script.c_str()));
  }

  nlohmann::json report(const std::string& arguments) const {
    EXPECT_EQ(shell("io " + arguments + " --json"), 0) << read("err");
    return nlohmann::json::parse(read("out"));
  }

  void expect_failure(const std::string& line, int code, const std::string& words) const {
    EXPECT_EQ(shell(line), code) << line;
    EXPECT_THAT(read("err"), HasSubstr(words)) << line;
    EXPECT_EQ(read("kept.csv"), "earlier\n") << line;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
      if (entry.path().filename() != "kept.csv") {
        EXPECT_EQ(entry.path().filename().string().find("kept"), std::string::npos);
      }
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace inandout::testing
