#include "host/sample/row_stream.hpp"

#include <gtest/gtest.h>

#include "host/bench/known_body.hpp"
#include "host/run/memory_sink.hpp"

namespace inandout::testing {
namespace {

/// Streams as for a GPU, where each block is delivered during the next. No simulator could afford the blocks.
class LateDelivery {
 public:
  static constexpr int width = 64;
  static constexpr std::int64_t rows = 2 * values_per_block(true) / width + 1000;

  explicit LateDelivery(std::vector<double>& values) : sink_(values, rows) { sink_.start(polytope_.names()); }

  bool next_block() { return stream_.next_block(); }
  void flush() { stream_.flush(); }
  void transfer(Archive& archive) {
    batch_->transfer(archive);
    stream_.transfer(archive);
  }

 private:
  KnownBody body_{width, width + 1};
  Polytope polytope_ = body_.polytope();
  std::unique_ptr<Batch> batch_ =
      make_cpu_batch(body_.problem(), {descriptor_of(Walk::coordinate), 32, {1}, {}});
  MemorySink<double> sink_;
  SampleReport report_ = [] {
    SampleReport report;
    report.thin = 1;
    return report;
  }();
  RowStream stream_{*batch_, polytope_, body_.frame(), {rows, 0, 1e6, true, 0}, sink_, report_};
};

TEST(RowStream, ACheckpointHoldsTheBlockThatIsUnderWay) {
  std::vector<double> unbroken;
  for (LateDelivery run(unbroken); run.next_block();) continue;
  EXPECT_EQ(unbroken.size(), std::size_t{LateDelivery::rows * LateDelivery::width});

  std::vector<double> resumed;
  Archive saving;
  {
    LateDelivery first(resumed);
    first.next_block();
    EXPECT_TRUE(resumed.empty());
    first.flush();
    first.transfer(saving);
  }
  LateDelivery second(resumed);
  Archive loading(saving.bytes());
  second.transfer(loading);
  while (second.next_block()) continue;
  EXPECT_TRUE(resumed == unbroken);
}

}  // namespace
}  // namespace inandout::testing
