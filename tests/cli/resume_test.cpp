#include <fmt/format.h>

#include <random>

#include "tests/cli/fixture.hpp"

namespace inandout::testing {
namespace {

class Resume : public Cli {
 protected:
  /// Starts the command, and signals it a while after its checkpoint has appeared or been renewed.
  void interrupt(const std::string& command, const std::string& folder, const char* signal,
                 int milliseconds) const {
    const std::string stamp = "$(stat -c %y " + folder + "/state)";
    shell("before=" + stamp + "; \"$program\" " + command +
          " --checkpoint-seconds 0.001 & for i in $(seq 3000); do [ \"" + stamp +
          "\" != \"$before\" ] && break; kill -0 $! || break; sleep 0.002; done; sleep " +
          std::to_string(milliseconds / 1e3) + "; kill -" + signal + " $!; wait $!");
  }

  bool exists(const std::string& name) const { return shell("test -e " + name) == 0; }

  /// A body whose volume takes many stages, each with a checkpoint.
  void write_simplex(int dimension) const {
    std::string rows;
    for (int i = 0; i <= dimension; ++i) {
      rows += i == dimension ? "1" : "0";
      for (int j = 0; j < dimension; ++j) rows += i == dimension ? " -1" : i == j ? " 1" : " 0";
      rows += "\n";
    }
    write("simplex.ine", fmt::format("begin\n{0} {0} integer\n{1}end\n", dimension + 1, rows));
  }

  /// The bodies of a report, without their times.
  static nlohmann::json estimates(nlohmann::json report) {
    for (nlohmann::json& body : report["bodies"]) body.erase("seconds");
    return report;
  }
};

TEST_F(Resume, FiftyKillsEndInTheSameBytes) {
  std::mt19937 random(1);
  const std::string commands[] = {"-n 4e6 --seed 1 -o rows.npy",
                                  "-n 2e6 --seed 2 --walk in-and-out --float32 -o rows.csv",
                                  "--ess 1.5e6 --seed 3 --walk hit-and-run --thin 2 -o rows.npy"};
  int kills = 0;
  for (int run = 0; kills < 50 && run < 100; ++run) {
    const std::string command = "sample triangle.ine --device cpu " + commands[run % 3];
    const std::string output = command.substr(command.rfind(' ') + 1);
    const std::string unbroken = "unbroken" + std::to_string(run % 3);
    if (run < 3) {
      ASSERT_EQ(shell(fmt::format("io {} && mv {} {}", command, output, unbroken)), 0) << read("err");
    }
    for (int round = 0; round < 6 && !exists(output); ++round) {
      interrupt(command + " --resume", output + ".resume", random() % 3 == 0 ? "TERM" : "KILL",
                static_cast<int>(random() % 25));
      kills += static_cast<int>(!exists(output));
    }
    ASSERT_EQ(
        shell(fmt::format("io {0} --resume --threads 1 && cmp {1} {2} && rm {1}", command, output, unbroken)),
        0)
        << command << read("out") << read("err");
    EXPECT_FALSE(exists(output + ".resume"));
  }
  EXPECT_GE(kills, 50);
}

TEST_F(Resume, ACertifiedRunEndsInTheSameBytes) {
  const std::string command = "sample triangle.ine --device cpu --certify 0.1 -n 12000 --seed 1 -o rows.csv";
  const nlohmann::json unbroken = report(command);
  ASSERT_EQ(shell("mv rows.csv unbroken"), 0);
  for (const char* signal : {"KILL", "TERM", "KILL"})
    interrupt(command + " --resume", "rows.csv.resume", signal, 10);
  ASSERT_TRUE(exists("rows.csv.resume/rows"));
  expect_failure("io " + command + " --resume --failure 0.01", 2, "another --failure");
  expect_failure("io " + command + " --resume --talk-schedule", 2, "another --talk-schedule");
  expect_failure("io sample triangle.ine -n 12000 -o rows.csv --resume", 2, "another --certify");
  EXPECT_EQ(report(command + " --resume --threads 1")["oracle_queries"], unbroken["oracle_queries"]);
  EXPECT_EQ(shell("cmp rows.csv unbroken"), 0);
  EXPECT_FALSE(exists("rows.csv.resume"));
}

TEST_F(Resume, AVolumeEndsInTheSameEstimate) {
  write_simplex(20);
  const std::string command = "volume simplex.ine --device cpu --error 0.005 --seed 1";
  const nlohmann::json unbroken = report(command);
  for (const char* signal : {"KILL", "TERM"})
    interrupt(command + " --resume", "simplex.ine.volume-1.resume", signal, 0);
  ASSERT_TRUE(exists("simplex.ine.volume-1.resume/state"));
  EXPECT_EQ(report(command + " --resume")["path"], unbroken["path"]);
  EXPECT_FALSE(exists("simplex.ine.volume-1.resume"));
}

TEST_F(Resume, SeveralVolumesEndInTheSameEstimates) {
  write_simplex(20);
  const std::string command = "volume simplex.ine triangle.ine simplex.ine --device cpu --error 0.005";
  for (const char* signal : {"KILL", "TERM", "KILL"})
    interrupt(command + " --resume", "simplex.ine.volumes.resume", signal, 30);
  ASSERT_TRUE(exists("simplex.ine.volumes.resume/state"));
  const nlohmann::json resumed = report(command + " --resume --threads 1");
  EXPECT_FALSE(exists("simplex.ine.volumes.resume"));
  EXPECT_EQ(estimates(resumed),
            estimates(report(command + " --seed " + resumed["bodies"][0]["seed"].dump())));
}

TEST_F(Resume, MeasuresOnlyTheBodiesThatAreLeft) {
  const std::string command = "volume triangle.ine late.ine --device cpu --seed 1 --checkpoint-seconds 1e-9";
  ASSERT_EQ(shell("io " + command + " --json"), 2);
  const nlohmann::json first = nlohmann::json::parse(read("out"))["bodies"][0];
  write("late.ine", read("triangle.ine"));
  write("triangle.ine", "begin\n2 2 integer\n0 1\n1 -1\nend\n");
  expect_failure("io " + command + " --resume", 2, "another body");
  write("triangle.ine", read("late.ine"));
  const nlohmann::json resumed = report(command + " --resume");
  // Its times too are those of the first attempt.
  EXPECT_EQ(resumed["bodies"][0], first);
  EXPECT_EQ(estimates(resumed), estimates(report(command)));
}

TEST_F(Resume, VolumesWithOtherOptionsKeepCheckpointsOfTheirOwn) {
  const std::string command = "volume triangle.ine late.ine --device cpu --checkpoint-seconds 1e-9 ";
  const std::string options[] = {"--error 0.1", "--error 0.2", "--error 0.1 --bound x1=0:0.5"};
  std::vector<nlohmann::json> firsts;
  for (const std::string& option : options) {
    ASSERT_EQ(shell(fmt::format("io {}{} --json", command, option)), 2);
    firsts.push_back(nlohmann::json::parse(read("out"))["bodies"][0]);
  }
  write("late.ine", read("triangle.ine"));
  for (std::size_t i = 0; i < firsts.size(); ++i)
    EXPECT_EQ(report(command + options[i] + " --resume")["bodies"][0], firsts[i]) << options[i];
  EXPECT_EQ(shell("ls -a | grep resume"), 1) << read("out");
}

TEST_F(Resume, TheSameVolumeMayRunTwiceAtOnce) {
  const std::string command =
      "volume triangle.ine --device cpu --error 1e-5 --threads 1 --checkpoint-seconds 0.001";
  shell("for n in 1 2; do \"$program\" " + command +
        " & runs=\"$runs $!\"; for i in $(seq 1000); do "
        "[ $(ls *.resume/state | wc -l) = $n ] && break; sleep 0.01; done; done; kill -TERM $runs; wait");
  EXPECT_EQ(shell("[ $(ls *.resume/state | wc -l) = 2 ]"), 0);
}

TEST_F(Resume, OpensFormatsFrom2On) {
  const std::string command = "volume triangle.ine late.ine --device cpu --seed 1 --checkpoint-seconds 1e-9";
  ASSERT_EQ(shell("io " + command + " --json"), 2);
  const nlohmann::json first = nlohmann::json::parse(read("out"))["bodies"][0];
  write("late.ine", read("triangle.ine"));
  const auto set_format = [](int format) {
    return fmt::format("printf '\\{}' | dd of=triangle.ine.volumes-1.resume/state conv=notrunc bs=1 seek=20",
                       format);
  };
  expect_failure(set_format(5) + "; io " + command + " --resume", 2, "has format 5");
  ASSERT_EQ(shell(set_format(2)), 0);
  EXPECT_EQ(report(command + " --resume")["bodies"][0], first);
}

TEST_F(Resume, ChecksAllOfTheRowsButTheHeader) {
  const std::string command = "sample triangle.ine --device cpu -n 2e7 --float32 --seed 1 -o rows.npy";
  for (int attempt = 0; attempt < 3; ++attempt)
    interrupt(command + " --resume", "rows.npy.resume", "KILL", 10);
  ASSERT_EQ(shell("test $(stat -c %s rows.npy.resume/rows) -gt 500000 && cp -r rows.npy.resume whole"), 0);
  const std::string overwrite = "printf wxyz | dd of=rows.npy.resume/rows conv=notrunc bs=1 seek=";
  expect_failure(overwrite + "128; io " + command + " --resume", 2, "its rows are not those saved");
  // A kill can come just after the header is written.
  EXPECT_EQ(shell("cp whole/rows rows.npy.resume; " + overwrite + "124; io " + command + " --resume"), 0);
}

TEST_F(Resume, KeepsTheDenseFormOfASparseBodyBeforeWarmUp) {
  std::string bounds;
  for (int j = 0; j < 1000; ++j) bounds += fmt::format(" x{} <= 1\n", j);
  write("box.lp", "Minimize\n x0\nSubject To\nBounds\n" + bounds + "End\n");
  // This walk's warm-up would take hours.
  const std::string command =
      "\"$program\" sample box.lp --walk speedy --device cpu --checkpoint-seconds 0.001 -o rows.npy";
  const std::string is_dense = "test $(stat -c %s rows.npy.resume/body-0) -gt 8000000";
  EXPECT_EQ(shell(command + " & for i in $(seq 600); do " + is_dense +
                  " && break; sleep 0.1; done; kill $!; wait; " + is_dense),
            0);
  EXPECT_EQ(report("info rows.npy.resume/body-0")["dimension"], 1000);
}

TEST_F(Resume, RefusesTheWrongCheckpointByName) {
  const std::string command = "sample triangle.ine --device cpu -n 1e10 --max-seconds 20 -o rows.npy";
  interrupt(command, "rows.npy.resume", "TERM", 200);
  EXPECT_THAT(read("err"), HasSubstr("add --resume"));
  expect_failure("io " + command, 2, "rows.npy.resume holds an unfinished run");
  expect_failure("io " + command + " --resume --thin 3", 2, "another --thin");
  expect_failure("io " + command + " --resume --seed 3", 2, "another --seed");
  expect_failure("io " + command + " --resume --bound x1=0:0.5", 2, "another body");
  expect_failure("truncate -s 200 rows.npy.resume/rows; io " + command + " --resume", 2,
                 "its rows are not those saved");
  expect_failure("truncate -s -1 rows.npy.resume/state; io " + command + " --resume", 2,
                 "rows.npy.resume is damaged");
}

}  // namespace
}  // namespace inandout::testing
