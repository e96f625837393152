#include <sys/stat.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "kernels/parallel.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

void write_all(Sink& sink, const std::vector<std::string>& names, std::span<const double> values) {
  sink.start(names);
  sink.write(values.first(names.size()));
  sink.write({});
  sink.write(values.subspan(names.size()));
  sink.finish();
}

TEST(CsvSink, WritesTheFewestDigits) {
  const Folder folder;
  const std::vector values{0.1, -0.0, 1.0 / 3, 1e-20};
  write_all(*open_file_sink(folder / "a.csv"), {"p", "q"}, values);
  EXPECT_EQ(folder.read("a.csv"), "p,q\n0.1,0\n0.3333333333333333,1e-20\n");
  write_all(*open_file_sink(folder / "a.CSV", Precision::float32), {"p", "q"}, values);
  EXPECT_EQ(folder.read("a.CSV"), "p,q\n0.1,0\n0.33333334,1e-20\n");
}

TEST(CsvSink, QuotesNamesAndDisarmsFormulas) {
  testing::internal::CaptureStdout();
  write_all(*open_stdout_sink(), {"a-b", "a,\"b\"", "=1+1", " @x", "y;=2", ""}, std::vector<double>(6));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), R"(a-b,"a,""b""",'=1+1,"' @x","y;=2","")"
                                                    "\n0,0,0,0,0,0\n");
}

TEST(CsvSink, RandomValuesReadBackExactlyOnAnyThreadCount) {
  const Folder folder;
  std::mt19937_64 random(1);
  std::vector<double> values;
  while (values.size() < 150'000)
    if (const auto value = std::bit_cast<double>(random()); std::isnormal(value)) values.push_back(value);
  for (const int threads : {1, 2}) {
    with_threads(threads, [&] { write_all(*open_file_sink(folder / "a.csv"), {"p", "q", "r"}, values); });
    const Table table = read_table(folder / "a.csv");
    EXPECT_EQ(table.columns, 3);
    EXPECT_TRUE(table.values == values);
  }
}

template <class Real>
void expect_npy(Precision precision, const std::string& type) {
  const Folder folder;
  std::vector<double> values(140'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i) / 7;
  write_all(*open_file_sink(folder / "a.npy", precision), {"p", "q"}, values);

  const std::string bytes = folder.read("a.npy");
  std::string header = std::string("\x93NUMPY\x01\x00\x76\x00", 10) + "{'descr': '" + type +
                       "', 'fortran_order': False, 'shape': (70000, 2), }";
  header.resize(127, ' ');
  EXPECT_EQ(bytes.substr(0, 128), header + '\n');
  const std::vector<Real> expected(values.begin(), values.end());
  ASSERT_EQ(bytes.size(), 128 + expected.size() * sizeof(Real));
  EXPECT_EQ(std::memcmp(bytes.data() + 128, expected.data(), bytes.size() - 128), 0);
}

TEST(NpySink, WritesDoubles) { expect_npy<double>(Precision::float64, "<f8"); }
TEST(NpySink, WritesFloats) { expect_npy<float>(Precision::float32, "<f4"); }

TEST(FileSink, ChecksTheNameOnOpening) {
  const Folder folder;
  EXPECT_THAT(refusal([&] { open_file_sink(folder / "a.txt"); }), HasSubstr("must end in .csv or .npy"));
  EXPECT_EQ(folder.file_count(), 0);
  ASSERT_EQ(::mkfifo((folder / "pipe.npy").c_str(), 0600), 0);
  EXPECT_THAT(refusal([&] { open_file_sink(folder / "pipe.npy"); }), HasSubstr("a pipe takes only CSV"));
}

}  // namespace
}  // namespace inandout::test
