#include "host/formats/unpack.hpp"
#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

TEST(Read, PackagingDoesNotMatter) {
  const Folder folder;
  for (const auto& [name, text] : examples) {
    SCOPED_TRACE(name);
    const std::string expected = describe(read_text(name, text));
    EXPECT_EQ(describe(read_polytope(folder.write_gzipped(std::string(name) + ".GZ", text))), expected);
    EXPECT_EQ(describe(read_text("no_extension", text)), expected);
    EXPECT_EQ(describe(read_text(name, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"))), expected);
    EXPECT_EQ(describe(read_text(name, "\r" + replaced(text, "\n", "\r"))), expected);
  }
}

TEST(Read, JoinsGzipStreams) {
  const Folder folder;
  folder.write_gzipped("row.gz", "1,2\n");
  EXPECT_EQ(read_text("a.csv.gz", folder.read("row.gz") + folder.read("row.gz")).constraints.size(), 2);
}

TEST(Read, AdvisesHowToConvertOtherFormats) {
  EXPECT_THAT(refusal("cube.ext", "begin"), HasSubstr("ConvexHull"));
  EXPECT_THAT(refusal("book.XLSX", "PK"), HasSubstr("save the sheet as CSV"));
}

TEST(Read, RefusesWhatIsNotText) {
  const Folder folder;
  EXPECT_THAT(refusal("a.ine", " \n"), HasSubstr("a.ine: the file has no content"));
  EXPECT_THAT(refusal("a.csv", {"\xFF\xFE"
                                "1\0",
                                4}),
              HasSubstr("UTF-16"));
  EXPECT_THAT(refusal([&] { read_polytope(folder / "absent.ine"); }), HasSubstr("absent.ine: No such file"));
  EXPECT_THAT(refusal([&] { read_polytope(folder / "."); }), HasSubstr("Is a directory"));
}

TEST(Read, RefusesDamagedOrOversizedGzip) {
  const Folder folder;
  for (const std::size_t size : {100, 1 << 20}) {
    const auto cut = folder.write_gzipped("cut.csv.gz", std::string(size, '0'));
    std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 6);
    EXPECT_THAT(refusal([&] { read_polytope(cut); }), HasSubstr("cut short")) << size;
  }

  const auto large = folder.write_gzipped("large.gz", std::string(2 << 20, '0'));
  EXPECT_THAT(refusal([&] { formats::read_unpacked(large, formats::at_most(1 << 20, large)); }),
              HasSubstr("the limit of 1 MiB"));
}

TEST(Read, MessagesHoldNoControlCharacters) {
  EXPECT_THAT(refusal("a.ine", replaced(triangle_ine, "3/2", "\x1B[2J")), HasSubstr("'?[2J'"));
}

TEST(Read, AChangedGzipFileIsNeverMisread) {
  const Folder folder;
  folder.write_gzipped("a.gz", triangle_csv);
  const std::string whole = describe(read_polytope(folder / "a.gz"));
  for (std::size_t k = 0; k < folder.read("a.gz").size(); ++k) {
    std::string changed = folder.read("a.gz");
    changed[k] ^= 1;
    refusal([&] { EXPECT_EQ(describe(read_text("a.csv.gz", changed)), whole) << k; });
  }
}

}  // namespace
}  // namespace inandout::test
