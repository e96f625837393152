#include "tests/cli/fixture.hpp"

namespace inandout::testing {
namespace {

using ::testing::StartsWith;

TEST_F(Cli, WritesCsvToStandardOutputAndTheSummaryElsewhere) {
  ASSERT_EQ(shell("io sample triangle.ine -n 1e2 --seed 5"), 0);
  EXPECT_THAT(read("out"), StartsWith("x1,x2\n"));
  EXPECT_EQ(std::ranges::count(read("out"), '\n'), 101);
  EXPECT_THAT(read("err"), HasSubstr("seed 5"));
  ASSERT_EQ(shell("io sample triangle.ine --quiet"), 0);
  EXPECT_EQ(read("err"), "");
}

TEST_F(Cli, TheReportedSeedRepeatsTheRun) {
  const nlohmann::json first = report("sample triangle.ine -o a.npy --walk in-and-out");
  for (const char* key :
       {"walk", "device", "chains", "thin", "ess", "rhat", "seconds", "oracle_queries", "exhausted"})
    EXPECT_TRUE(first.contains(key)) << key;
  report("sample triangle.ine -o b.npy --walk in-and-out --seed " + first["seed"].dump());
  EXPECT_EQ(read("a.npy"), read("b.npy"));
}

TEST_F(Cli, ASeedPaddedWithZerosIsDecimal) {
  EXPECT_EQ(report("volume triangle.ine --seed 010")["seed"], 10);
  EXPECT_EQ(report("volume triangle.ine --seed 00")["seed"], 0);
}

TEST_F(Cli, APreparedBodyGivesTheSameRows) {
  ASSERT_EQ(shell("io prepare triangle.ine -o saved && io sample saved --seed 1 -o a.csv && io sample "
                  "triangle.ine --seed 1 -o b.csv"),
            0);
  EXPECT_EQ(read("a.csv"), read("b.csv"));
  EXPECT_EQ(report("info saved --bound x1=0.25:0.25")["dimension"], 1);
  EXPECT_EQ(report("info saved --bound x1=2:")["status"], "empty");
}

TEST_F(Cli, KeepsTheObjectiveNearItsOptimum) {
  write("model.lp", "Maximize\n x + y\nSubject To\n c: x + y <= 1\nEnd\n");
  EXPECT_EQ(report("info model.lp --objective-fraction 1")["dimension"], 1);
  EXPECT_NEAR(
      report("volume model.lp --objective-fraction 0.5 --error 0.01 --seed 1")["log_volume"].get<double>(),
      std::log(0.375), 0.04);
}

TEST_F(Cli, ADefaultBoundClosesOpenSidesBeforeTheObjectiveIsSolved) {
  write("open.lp", "Maximize\n x\nSubject To\n c: y <= 1\nEnd\n");
  EXPECT_EQ(report("info open.lp")["status"], "unbounded");
  EXPECT_NEAR(
      report("volume open.lp --default-bound 8 --objective-fraction 0.5 --error 0.01 --seed 1")["log_volume"]
          .get<double>(),
      std::log(4), 0.04);
  ASSERT_EQ(shell("io prepare open.lp -o saved"), 0);
  EXPECT_EQ(report("info saved --default-bound 8")["status"], "bounded");
}

TEST_F(Cli, TheToleranceSetsHowMuchNoiseIsRepaired) {
  const auto status = [&](const std::string& miss, const std::string& option) {
    return report("info triangle.ine --bound x1=" + miss + ": " + option)["status"];
  };
  EXPECT_EQ(status("1.000000001", ""), "point");
  EXPECT_EQ(status("1.000000001", "--tolerance 0"), "empty");
  EXPECT_EQ(status("1.00001", ""), "empty");
  EXPECT_EQ(status("1.00001", "--tolerance 1e-4"), "point");
  EXPECT_EQ(shell("io info triangle.ine --tolerance -1"), 2);
}

TEST_F(Cli, ReadsAVectorFromAListOrAFile) {
  write("slope.txt", "-1\n2.5\n");
  const std::string command = "io sample triangle.ine --seed 1 --target exponential ";
  ASSERT_EQ(shell(command + "--slope -1,2.5 -o a.csv && " + command + "--slope slope.txt -o b.csv"), 0);
  EXPECT_EQ(read("a.csv"), read("b.csv"));
  write("slope.csv", "-1,2.5\n");
  expect_failure(command + "--slope slope.csv -o slope.csv", 2, "would replace the input");
}

TEST_F(Cli, BadUsageExitsWith2) {
  write("bad.ine", "begin\n1 2 real\n1 one\nend\n");
  expect_failure("io sample bad.ine -o kept.csv", 2, "bad.ine, line 3");
  expect_failure("io sample absent.ine -o kept.csv", 2, "absent.ine");
  for (const auto& [options, words] : {std::pair{"-n -1", "whole number"},
                                       {"--walk stroll", "stroll"},
                                       {"--device tpu", "unknown device"},
                                       {"--device cuda:99", "cannot use"},
                                       {"--mean 1,2", "--target gaussian"},
                                       {"--target gaussian --mean 1,x", "'x' is not a number"},
                                       {"--target gaussian --mean 1,2,3", "mean"},
                                       {"--bound y=0:1", "no variable named 'y'"},
                                       {"--bound x1=0", "NAME=LOW:HIGH"},
                                       {"--walk coordinate --step-size 1", "no step size"},
                                       {"--seed -1", "--seed"},
                                       {"-n 1,5", "-n,--rows: '1,5'"},
                                       {"--target gaussian --sigma 0,5", "no commas"},
                                       {"--certify 0,1", "no commas"},
                                       {"--objective-fraction 0,9", "no commas"},
                                       {"--max-seconds 1,5", "--max-seconds"}})
    expect_failure(std::string("io sample triangle.ine -o kept.csv ") + options, 2, words);
  expect_failure("io sample triangle.ine -o no/such/folder.csv", 2, "folder.csv");
  expect_failure("io prepare triangle.ine -o triangle.ine", 2, "would replace the input");
}

TEST_F(Cli, TheTimeLimitExitsWith3) {
  expect_failure("io sample triangle.ine -n 1e11 --device cpu --max-seconds 0.2 -o kept.csv", 3,
                 "time limit");
}

TEST_F(Cli, AnInterruptionExitsWith130) {
  // The temporary file shows that the program is ready for the signal.
  expect_failure(
      "\"$program\" sample triangle.ine -n 1e11 --device cpu --max-seconds 20 -o kept.csv & "
      "for i in $(seq 1000); do [ $(ls -a | grep -c kept.*partial) = 1 ] && break; sleep 0.01; done; kill "
      "-TERM $!; "
      "wait $!",
      130, "interrupted");
}

// The reader takes nothing, so the program is in a write that never returns.
TEST_F(Cli, AStalledPipeDoesNotDelayAStop) {
  const std::string stalled =
      "mkfifo pipe; exec 3<>pipe; timeout -s KILL 20 \"$program\" sample triangle.ine -n 1e9 --device cpu ";
  expect_failure(stalled + "--max-seconds 0.2 >pipe", 3, "time limit");
  expect_failure(stalled + ">pipe & head -c 1 pipe; sleep 0.2; kill -TERM $!; wait $!", 130, "interrupted");
  expect_failure("mkfifo input; timeout -s KILL 20 \"$program\" sample input --max-seconds 0.1 -o kept.csv",
                 3, "time limit");
}

TEST_F(Cli, ASecondRunOnOneOutputIsRefused) {
  expect_failure(
      "\"$program\" sample triangle.ine -n 1e11 --device cpu --max-seconds 20 --thin 1000 -o kept.csv & "
      "for i in $(seq 1000); do ls -a | grep -q kept.*partial && break; sleep 0.01; done; "
      "io sample triangle.ine -o ./kept.csv --resume; code=$?; kill -TERM $!; wait $!; exit $code",
      2, "another run is writing it");
  EXPECT_EQ(shell("io sample triangle.ine -o kept.csv"), 0);
}

TEST_F(Cli, AClosedPipeOrFullDiskExitsWith1) {
  expect_failure("io sample triangle.ine -n 1e5 >/dev/full", 1, "disk is full");
  ASSERT_EQ(shell("{ io sample triangle.ine -n 1e9 --device cpu; echo $? >code; } | head -n 1"), 0);
  EXPECT_EQ(read("code"), "1\n");
}

TEST_F(Cli, ABadBodyLosesNoOtherVolume) {
  write("empty.ine", "begin\n2 2 real\n-1 1\n0 -1\nend\n");
  ASSERT_EQ(shell("io volume triangle.ine absent.ine empty.ine triangle.ine --seed 1 --json"), 2);
  const nlohmann::json bodies = nlohmann::json::parse(read("out"))["bodies"];
  EXPECT_NEAR(bodies[0]["log_volume"].get<double>(), std::log(0.5), 0.2);
  EXPECT_THAT(bodies[1]["error"].get<std::string>(), HasSubstr("absent.ine"));
  EXPECT_EQ(bodies[2]["volume"], "0");
  EXPECT_NE(bodies[3]["log_volume"], bodies[0]["log_volume"]);
}

TEST_F(Cli, PrintsAVolumeBeyondTheRangeOfADouble) {
  ASSERT_EQ(shell("{ echo begin; echo 60 31 real; for s in 1 -1; do for i in $(seq 30); do echo 1e15 $(seq "
                  "30 | sed \"s/^$i$/$s/;t;s/.*/0/\"); done; done; echo end; } >huge.ine"),
            0);
  EXPECT_THAT(report("volume huge.ine --seed 1 --error 0.01")["volume"].get<std::string>(),
              ::testing::MatchesRegex("1\\.[01]..e\\+459"));
}

TEST_F(Cli, TheBenchmarkChecksItsSamples) {
  const nlohmann::json cases = report("bench --device cpu --only 'billiard d=10 '")["cases"];
  ASSERT_EQ(cases.size(), 1U);
  EXPECT_EQ(cases[0]["correct"], true);
}

TEST_F(Cli, AFileSizeLimitLeavesTheEarlierOutput) {
  expect_failure("ulimit -f 100; io sample triangle.ine -n 1e5 -o kept.csv", 1, "too large");
}

}  // namespace
}  // namespace inandout::testing
