#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <fstream>

#include "tests/prepare/checks.hpp"
#include "tests/support/sparse_body.hpp"

namespace inandout::testing {
namespace {

class SavedBody : public ::testing::Test {
 protected:
  ~SavedBody() override { std::filesystem::remove(path); }

  std::string bytes_of(const Polytope& polytope) const { return bytes_of(Body(polytope)); }
  std::string bytes_of(const Body& body) const {
    body.save(path);
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  auto loading(const std::string& bytes) const {
    std::ofstream(path, std::ios::binary) << bytes;
    return [this] { Body::load(path); };
  }

  const std::string name = "body-" + std::to_string(getpid());
  const std::filesystem::path path = std::filesystem::path(::testing::TempDir()) / name;
};

TEST_F(SavedBody, ComesBackAsItWas) {
  Polytope model = birkhoff(3);
  model.maximise = false;
  model.objective_constant = 2.5;
  model.variables[2].objective = 4;
  for (const Polytope& polytope : {model, orthant(2), box({1}, {1 + 1e-15}), box({1}, {0})}) {
    const Body body(polytope);
    const std::string bytes = bytes_of(polytope);
    ASSERT_TRUE(Body::is_saved(path));
    const Body loaded = Body::load(path);
    expect_same_frame(loaded.prepared().frame, body.prepared().frame);
    EXPECT_EQ(loaded.status(), body.status());
    EXPECT_EQ(loaded.diagnosis(), body.diagnosis());
    EXPECT_EQ(loaded.caveat(), body.caveat());
    EXPECT_EQ(loaded.polytope().names(), polytope.names());
    EXPECT_EQ(loaded.polytope().maximise, polytope.maximise);
    EXPECT_EQ(loaded.polytope().objective_constant, polytope.objective_constant);
    EXPECT_EQ(bytes_of(loaded.polytope()), bytes);
  }
}

TEST_F(SavedBody, StaysSparseAndKeepsItsDenseFormOnceItHasOne) {
  const Body body = sparse_body(birkhoff(4));
  const std::string bytes = bytes_of(body);
  const Body loaded = Body::load(path);
  EXPECT_TRUE(loaded.prepared().frame.is_sparse());
  EXPECT_EQ(loaded.prepared().dense->finished(), nullptr);
  expect_same_frame(loaded.prepared().frame, body.prepared().frame);
  EXPECT_EQ(bytes_of(loaded), bytes);

  const Progress progress;
  const Prepared& rounded = prepare::dense_form(body, "a test", progress);
  body.save(path);
  const auto kept = Body::load(path).prepared().dense->finished();
  ASSERT_NE(kept, nullptr);
  expect_same_frame(kept->frame, rounded.frame);
  EXPECT_EQ(kept->polytope.names(), body.polytope().names());
}

TEST_F(SavedBody, RemembersThatTheObjectiveIsQuadratic) {
  Polytope model = cube(1);
  model.maximise = false;
  model.quadratic_objective = true;
  Body(model).save(path);
  EXPECT_TRUE(Body::load(path).polytope().quadratic_objective);
  EXPECT_FALSE(Body::load(path).polytope().maximise);
}

TEST_F(SavedBody, StopsLoadingOnRequest) {
  Body(cube(300)).save(path);
  Control control;
  control.should_stop = [] { return true; };
  EXPECT_THROW(Body::load(path, control), Interrupted);
}

TEST_F(SavedBody, MayBeGzipped) {
  const std::string bytes = bytes_of(cube(3));
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  EXPECT_EQ(Body::load(path).dimension(), 3);
}

TEST_F(SavedBody, ServesATargetAsTheOriginalDoes) {
  const Body body(simplex(3));
  body.save(path);
  const Exponential target{{1, 20, 3}};
  expect_same_frame(shape_target(Body::load(path).prepared(), target, Progress()).frame,
                    shape_target(body.prepared(), target, Progress()).frame);
}

TEST_F(SavedBody, OtherFilesAreNotTakenForOne) {
  EXPECT_FALSE(Body::is_saved(path));
  EXPECT_THAT(loading("H-representation\nbegin\n"), refuses(name, "prepared body"));
  EXPECT_FALSE(Body::is_saved(path));
}

TEST_F(SavedBody, EveryCutAndEveryChangedByteIsRefused) {
  const std::string bytes = bytes_of(simplex(2));
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    EXPECT_THAT(loading(bytes.substr(0, k)), refuses(name, "prepared body"));
    std::string changed = bytes;
    changed[k] ^= 0x10;
    EXPECT_THAT(loading(changed), refuses(name, "prepared body"));
  }
}

TEST_F(SavedBody, AFalseCountUnderARightChecksumIsRefusedUnread) {
  std::string bytes = bytes_of(cube(1));
  bytes[27] = 0x40;  // the highest byte of the number of variables
  const std::size_t size = bytes.size() - 4;
  const std::uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), size);
  std::memcpy(&bytes[size], &checksum, sizeof checksum);
  EXPECT_THAT(loading(bytes), refuses(name, "cut short"));
}

TEST_F(SavedBody, AnotherVersionIsNamed) {
  std::string bytes = bytes_of(cube(1));
  bytes[16] = 1;
  EXPECT_THAT(loading(bytes), refuses(name, "version 1"));
}

class SavedInEachForm : public SavedBody, public ::testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Sparse, SavedInEachForm, ::testing::Bool());

TEST_P(SavedInEachForm, NonsenseUnderARightChecksumIsRefusedOrSafeToUse) {
  const std::string bytes = bytes_of(GetParam() ? sparse_body(simplex(3)) : Body(simplex(3)));
  const std::size_t size = bytes.size() - 4;
  int refused = 0;
  for (std::size_t k = 20; k < size; ++k) {
    std::string changed = bytes;
    changed[k] ^= static_cast<char>(0x81);
    const std::uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(changed.data()), size);
    std::memcpy(&changed[size], &checksum, sizeof checksum);
    std::ofstream(path, std::ios::binary) << changed;
    try {
      const Body body = Body::load(path);
      const Rows normals = body.prepared().frame.normal_rows();
      ASSERT_EQ(normals.count(), body.facets());
      EXPECT_EQ(normals.start(normals.count()), normals.values.size());
      for (std::size_t i = 0; i < normals.count(); ++i)
        normals.for_each_entry(i, [&](int column, double /*entry*/) {
          EXPECT_LT(static_cast<unsigned>(column), body.dimension());
        });
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace inandout::testing
