#include <matio.h>

#include <chrono>
#include <cstdlib>
#include <random>
#include <thread>

#include "host/formats/scratch_files.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

using Fields = std::vector<matvar_t*>;

/// The values go column by column.
matvar_t* dense(const char* name, std::size_t rows, std::vector<double> values) {
  const std::array dims{rows, values.size() / rows};
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, dims.data(), values.data(), 0);
}

matvar_t* sparse(const char* name, std::size_t rows, const std::vector<double>& values) {
  std::vector<mat_uint32_t> row_of;
  std::vector<mat_uint32_t> starts{0};
  std::vector<double> entries;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] != 0) {
      row_of.push_back(k % rows);
      entries.push_back(values[k]);
    }
    if ((k + 1) % rows == 0) starts.push_back(entries.size());
  }
  const mat_uint32_t count = starts.back();
  const mat_sparse_t content{
      count, row_of.data(), count, starts.data(), static_cast<mat_uint32_t>(starts.size()),
      count, entries.data()};
  const std::array dims{rows, values.size() / rows};
  return Mat_VarCreate(name, MAT_C_SPARSE, MAT_T_DOUBLE, 2, dims.data(), &content, 0);
}

matvar_t* text(const char* name, std::string_view letters, std::size_t rows = 1) {
  const std::array dims{rows, letters.size() / rows};
  const std::vector<std::uint16_t> units(letters.begin(), letters.end());
  return Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT16, 2, dims.data(), units.data(), 0);
}

matvar_t* cells(const char* name, const std::vector<std::string_view>& words) {
  Fields items;
  for (const std::string_view word : words) items.push_back(text(nullptr, word));
  const std::array<std::size_t, 2> dims{words.size(), 1};
  return Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, dims.data(), static_cast<const void*>(items.data()),
                       0);
}

matvar_t* record(const char* name, Fields fields) {
  fields.push_back(nullptr);
  const std::array<std::size_t, 2> dims{1, 1};
  return Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, dims.data(),
                       static_cast<const void*>(fields.data()), 0);
}

/// One metabolite, made by `in` and used by `out`.
matvar_t* model(Fields fields = {}, const char* name = "model") {
  fields.insert(fields.end(),
                {sparse("S", 1, {1, -2}), dense("lb", 2, {-5, 0}), dense("ub", 2, {10, infinity}),
                 dense("c", 2, {0, 1}), cells("rxns", {"in", "out"}), cells("mets", {"a[c]"})});
  return record(name, fields);
}

std::string mat_bytes(const Fields& variables, mat_ft version = MAT_FT_MAT5,
                      matio_compression packing = MAT_COMPRESSION_ZLIB) {
  const Folder folder;
  mat_t* file = Mat_CreateVer((folder / "a.mat").c_str(), nullptr, version);
  for (matvar_t* variable : variables) {
    EXPECT_EQ(Mat_VarWrite(file, variable, packing), 0);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return folder.read("a.mat");
}

std::string described(const Fields& variables) { return describe(read_text("a.mat", mat_bytes(variables))); }
std::string refused(const Fields& variables) { return refusal("a.mat", mat_bytes(variables)); }

TEST(Mat, EveryVersionAndPackingGivesTheWholeModel) {
  const Folder folder;
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73})
    for (const matio_compression packing : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
      const std::string bytes =
          mat_bytes({model({dense("b", 1, {3}), text("csense", "G"), dense("osense", 1, {1}),
                            sparse("C", 2, {1, 0, 4, 5}), dense("d", 2, {6, 7}), text("dsense", "LE", 2),
                            dense("E", 1, {8}), dense("D", 2, {0, 9}), dense("evarlb", 1, {-1}),
                            dense("evarub", 1, {1}), cells("evars", {"pool"})})},
                    version, packing);
      for (const auto& path : {folder.write("a.mat", bytes), folder.write_gzipped("packed", bytes)})
        EXPECT_EQ(describe(read_polytope(path)),
                  "min | in [-5, 10], out [0, inf] *1, pool [-1, 1] | 1 in -2 out 8 pool [3, inf] | "
                  "1 in 4 out [-inf, 6] | 5 out 9 pool [7, 7]");
    }
}

TEST(Mat, AProcessThatEndsAtOnceLeavesNoUnpackedCopy) {
  const Folder folder;
  const auto packed = folder.write_gzipped("a.mat.gz", mat_bytes({model()}));
  Control control;
  control.should_stop = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));  // so that no later poll is skipped
    if (folder.file_count() == 1) return false;
    formats::remove_scratch_files();
    std::_Exit(3);
  };
  const auto read_through_folder = [&] {
    ::setenv("TMPDIR", packed.parent_path().c_str(), 1);
    read_polytope(packed, {.control = control});
  };
  EXPECT_EXIT(read_through_folder(), testing::ExitedWithCode(3), "");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(Mat, ReadsTheToolboxesOtherFields) {
  const std::string start = "max | in [-5, 10], out [0, inf] *1";
  EXPECT_EQ(described({model()}), start + " | 1 in -2 out [0, 0]");
  EXPECT_EQ(described({model({dense("b", 1, {-1, 2})})}), start + " | 1 in -2 out [-1, 2]");
  EXPECT_EQ(described({model({dense("b", 1, {1}), dense("dxdt", 1, {2})})}), start + " | 1 in -2 out [2, 2]");
  EXPECT_EQ(described({model({dense("unconstrained", 1, {1})})}), start);
  EXPECT_EQ(described({model({sparse("A", 2, {1, 3, -2, 0}), dense("b", 2, {0, 4}), text("csense", "EL")})}),
            start + " | 1 in -2 out [0, 0] | 3 in [-inf, 4]");
  EXPECT_THAT(described({model({text("osenseStr", "min")})}), testing::StartsWith("min"));
  EXPECT_TRUE(read_text("a.mat", mat_bytes({model({dense("F", 2, {1, 0, 0, 1})})})).quadratic_objective);
}

TEST(Mat, ReadsPlainSystems) {
  EXPECT_EQ(described({dense("A", 2, {1, 0, 2, -1}), dense("b", 1, {3, 4}), dense("Aeq", 1, {1, 1}),
                       dense("beq", 1, {5}), dense("lb", 1, {0})}),
            "min | x1 [0, inf], x2 [0, inf] | 1 x1 2 x2 [-inf, 3] | -1 x2 [-inf, 4] | 1 x1 1 x2 [5, 5]");
}

TEST(Mat, RefusesFaultsByField) {
  EXPECT_THAT(refused({model({dense("C", 1, {1, 1})})}), HasSubstr("a.mat: 'C' needs 'd"));
  EXPECT_THAT(refused({model({dense("b", 3, {1, 1, 1})})}), HasSubstr("'b' is 3 by 1"));
  EXPECT_THAT(refused({model({dense("b", 1, {NAN})})}), HasSubstr("'b' has NaN"));
  EXPECT_THAT(refused({model({text("csense", "X")})}), HasSubstr("'csense' holds 'X'"));
  EXPECT_THAT(refused({model(), model({}, "other")}), HasSubstr("several models"));
  EXPECT_THAT(refused({dense("points", 1, {1})}), HasSubstr("no matrix named"));
  EXPECT_THAT(refused({dense("A", 1, {1}), dense("b", 1, {1}), dense("K", 1, {1})}),
              HasSubstr("'K' may change"));
  EXPECT_THAT(refusal("a.mat", "# Created by Octave"), HasSubstr("-v7"));
}

TEST(Mat, DamageIsRefusedOrHarmless) {
  std::mt19937 random(1);
  const std::string whole = described({model()});
  const std::string packed = mat_bytes({model()});
  const std::string plain = mat_bytes({model()}, MAT_FT_MAT5, MAT_COMPRESSION_NONE);
  for (int trial = 0; trial < 20; ++trial) {
    const auto place = [&](const std::string& bytes) { return 129 + random() % (bytes.size() - 129); };
    EXPECT_THAT(refusal("a.mat", plain.substr(0, place(plain))), HasSubstr("cut short"));
    std::string changed = packed;
    changed[place(packed)] ^= 0x10;
    EXPECT_THAT(refusal([&] { EXPECT_EQ(describe(read_text("a.mat", changed)), whole); }),
                testing::AnyOf("(accepted)", HasSubstr("a.mat: ")));
  }
}

}  // namespace
}  // namespace inandout::test
