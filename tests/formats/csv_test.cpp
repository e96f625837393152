#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

constexpr std::string_view named =
    "max | rye, oats | -1 rye [-inf, 0] | -1 oats [-inf, 0] | 1 rye 2.5 oats [-inf, 1500]";

TEST(Csv, ReadsWhatSpreadsheetsAndScriptsSave) {
  for (const std::string_view text : std::initializer_list<std::string_view>{
           triangle_csv, "sep=;\nrye;oats;b\n-1;0;0\n0;-1;0\n1;2,5;1500\n",
           "rye\toats\tb\n-1\t0\t0\n0\t-1\t0\n1\t5/2\t1.5E+03",
           "Made in 2024\nrye oats b\n -1  0\t0\n 0 -1 0\n 1 2.5 1500\n",
           "Crops,,,\n,,,\n,rye,oats,b,\n,-1,0,0,\n\n,0,-1,0,\n,1,2.5,1500,\n,,,\n",
           "# rye,oats,b\n-1, 0, 0\n# remark, 1\n0, -1, 0\n1, 2.5, 1500\n",
           "rye,oats,b\n(t),(t),(ha)\n-1,0,0\n0,-1,0\n\"1\",\"2,5\",\"1500\"\n",
           ",rye,oats,b\n0,-1,0,0\n4,0,-1,0\n7,1,2.5,1500\n",
           "id,rye,oats,b\n1,-1,0,0\n2,0,-1,0\n3,1,2.5,1500\n",
           "rye,oats,b\nfirst,-1,0,0\nsecond,0,-1,0\nland,1,2.5,1500\n"})
    EXPECT_EQ(describe(read_text("a.csv", text)), named) << text;
}

TEST(Csv, NamesVariablesAndRows) {
  const Polytope bare = read_text("a.csv", "0,1,2\n\n1,0,3\n");
  EXPECT_EQ(describe(bare), "max | x1, x2 | 1 x2 [-inf, 2] | 1 x1 [-inf, 3]");
  EXPECT_EQ(bare.constraints[1].name, "row 2 (line 3)");
  EXPECT_THAT(read_text("a.csv", "\"a,\n\"\"b\"\"\",,rhs\n1,2,3\n").names(),
              testing::ElementsAre("a,\n\"b\"", "x2"));
}

TEST(Csv, RefusesFaultsByLine) {
  expect_refusals("a.csv", triangle_csv,
                  {{"2.5", "", "line 4: column 2 is empty"},
                   {"2.5", "NaN", "line 4: in column 2, 'NaN'"},
                   {"2.5", "2,5", "line 4: the count of cells is 4"},
                   {"2.5", "\"2.5", "line 4: a quote is never closed"},
                   {"1500", "\"1,500\"", "line 4: the comma in '1,500'"},
                   {"\n0,", "\n#REF!,", "line 3: in column 1, '#REF!'"},
                   {"\n-1,", "\n,", "line 2: column 1 is empty"},
                   {"rye,oats,b\n-1", "-l", "line 1: in column 1, '-l'"},
                   {"rye,oats,b\n-1,0", "-1,o", "line 1: in column 2, 'o'"},
                   {"rye,oats,b", "rye,oats", "line 1: the header has 2 cells"},
                   {"rye,oats,b", "b,rye,oats", "the bound must be the last column"},
                   {"rye,oats,b", "x,y,z", "the header suggests points"},
                   {"oats", "rye", "two columns are named 'rye'"},
                   {"rye", "NO", "the column 'NO' does not count the rows"}});
}

TEST(Csv, RefusesWhatMayOrMayNotBeARow) {
  EXPECT_THAT(refusal("a.csv", "0,1,2\n1.0,0.0,3.0\n"), HasSubstr("line 1: 0, 1, 2, ... may be a header"));
  EXPECT_THAT(refusal("a.csv", "1 o o\n1 0 3\n"), HasSubstr("line 1: this line is neither"));
  EXPECT_THAT(refusal("a.csv", "p,1,1\nq,-1,1\nTotal,0,2\n"), HasSubstr("line 3: the last row, 'Total'"));
  EXPECT_THAT(refusal("a.csv", "1;1,500\n-1;2\n"), HasSubstr("decimals or thousands"));
  EXPECT_THAT(refusal("a.csv", "1\n2\n"), HasSubstr("at least two numbers"));
  EXPECT_THAT(refusal("a.csv", "rye,b\n"), HasSubstr("no rows of numbers"));
}

TEST(Table, ReadsVectorsAndMatrices) {
  const Folder folder;
  for (const auto& [text, rows] : std::initializer_list<std::pair<std::string_view, std::size_t>>{
           {"1,-2,0.5,4", 1},
           {"mean\n1\n-2\n0.5\n4\n", 4},
           {"p,1\nq,-2\nr,0.5\ns,4\n", 4},
           {"# a covariance\n1.0e+00 -2.0e+00\n5.0e-01 4.0e+00\n", 2},
           {",0,1\n0,1,-2\n1,0.5,4\n", 2},
           {"\"\";\"p\";\"q\"\n\"p\";1;-2\n\"q\";0,5;4\n", 2}}) {
    const Table table = read_table(folder.write("table.txt", text));
    EXPECT_THAT(table.values, testing::ElementsAre(1, -2, 0.5, 4)) << text;
    EXPECT_EQ(table.rows, rows) << text;
    EXPECT_EQ(table.columns, 4 / rows) << text;
  }
}

}  // namespace
}  // namespace inandout::test
