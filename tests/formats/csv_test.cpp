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

TEST(Csv, RowNumbersAreNoVariable) {
  for (const std::string_view text :
       {"\"rye\" \"oats\" \"b\"\n\"1\" -1 0 0\n\"2\" 0 -1 0\n\"3\" 1 2.5 1500\n",
        "rye oats b\n1 -1 0 0\n2 0 -1 0\n3 1 2.5 1500\n", "rye,oats,b\n4,-1,0,0\n2,0,-1,0\n9,1,2.5,1500\n",
        "   rye  oats  cap\n0 -1 0 0\n1 0 -1 0\n2 1 2.5 1500\n",
        "    rye  oats  b\nkey\n0 -1 0 0\n1 0 -1 0\n2 1 2.5 1500\n",
        "Crops\n#,rye,oats,b\n1,-1,0,0\n2,0,-1,0\n3,1,2.5,1500\n"})
    EXPECT_EQ(describe(read_text("a.txt", text)), named) << text;
  for (const std::string header : {"", "X,rye,oats,b\n"})
    EXPECT_THAT(refusal("a.csv", header + "1,-1,0,0\n2,0,-1,0\n3,1,2.5,1500\n"),
                HasSubstr("may number the rows"));
}

TEST(Csv, ALabelledRowDoesNotVanish) {
  const std::string_view labelled = "name,rye,oats,b\nr,-1,0,0\n# remark, 1\no,0,-1,0\nc,1,2.5,1500\n";
  EXPECT_EQ(describe(read_text("a.csv", replaced(labelled, "c,", "\"# of trucks\","))), named);
  EXPECT_EQ(describe(read_text("a.csv", replaced(labelled, "c,", "\"two\nlines\","))), named);
  EXPECT_THAT(refusal("a.txt", "the least rye -1 0\nland 1 5\n"), HasSubstr("line 1: this line may be"));
  expect_refusals("a.csv", labelled,
                  {{"r,", "#1,", "line 2: this line may be a comment"},
                   {"c,", "# of trucks,", "line 5: this line may be a comment"}});
}

TEST(Csv, ReadsTheHeaderOfSavetxt) {
  const std::string rows = "-1 0 0\n0 -1 0\n1 2.5 1500\n";
  for (const std::string& body : {rows, replaced(rows, " ", ",")}) {
    EXPECT_EQ(describe(read_text("a.txt", "My own triangle\n# rye oats b\n" + body)), named);
    EXPECT_EQ(read_text("a.txt", "# no header here\n" + body).names()[0], "x1");
    for (const std::string header : {"# b rye oats\n", "# b,rye,oats\n", "# b -A\n"})
      EXPECT_THAT(refusal("a.txt", header + body), HasSubstr("line 1: the bound must be the last column"));
  }
}

TEST(Csv, ReadsSensesAndNumbersAsNames) {
  for (const std::string_view text :
       {"2024,2025,sense,b\n1,0,>=,0\n0,1,=,2\n1,2,<=,9\n", "2024 2025 rhs dir\n1 0 0 G\n0 1 2 E\n1 2 9 L\n",
        "name;2024;2025;;b\nE;1;0;≥;0\nG;0;1;==;2\nL;1;2;≤;9\n"})
    EXPECT_EQ(describe(read_text("a.csv", text)),
              "max | 2024, 2025 | 1 2024 [0, inf] | 1 2025 [2, 2] | 1 2024 2 2025 [-inf, 9]")
        << text;
  EXPECT_THAT(refusal("a.csv", "1,<=,2\n1,<>,3\n"), HasSubstr("line 2: '<>' is none of"));
  EXPECT_THAT(refusal("a.csv", "p,lower,upper\n1,-1,2\n"), HasSubstr("not a range"));
  EXPECT_THAT(refusal("a.csv", "p,sense,b\n1,-1,2\n"), HasSubstr("'sense' must hold"));
}

TEST(Table, GivesLabelsUnlessTheyOnlyCount) {
  using Names = std::vector<std::string>;
  struct Case {
    std::string_view text;
    Names rows, columns;
    bool in_doubt = false;
  };
  const Folder folder;
  for (const Case& expected :
       std::initializer_list<Case>{{",0\nq,5\np,7\n", {"q", "p"}, {}},
                                   {"name,0\nq,5\np,7\n", {"q", "p"}, {}},
                                   {",0\n0,5\n1,7\n", {}, {}},
                                   {",0\n1,5\n0,7\n", {"1", "0"}, {}},
                                   {"\"\",\"x\"\n\"1\",5\n\"2\",7\n", {}, {"x"}},
                                   {"\"x\"\n\"1\" 5\n\"2\" 7\n", {}, {"x"}},
                                   {"\"x\"\n\"q\" 5\n\"p\" 7\n", {"q", "p"}, {"x"}},
                                   {"   0  1\n0  5  7\n", {}, {}},
                                   {",2025,2024\nmean,5,7\n", {"mean"}, {"2025", "2024"}},
                                   {"q,p\n5,7\n", {}, {"q", "p"}},
                                   {"# q p\n5 7\n", {}, {"q", "p"}, true},
                                   {"\"V1\" \"V2\"\n\"1\" 5 7\n", {}, {"V1", "V2"}, true}}) {
    SCOPED_TRACE(expected.text);
    const Table table = read_table(folder.write("table.txt", expected.text));
    EXPECT_THAT(table.values, testing::ElementsAre(5, 7));
    EXPECT_EQ(table.row_names, expected.rows);
    EXPECT_EQ(table.column_names, expected.columns);
    EXPECT_EQ(table.column_names_in_doubt, expected.in_doubt);
  }
}

}  // namespace
}  // namespace inandout::test
