#include "host/common/options.hpp"

#include <gmock/gmock.h>

#include "inandout/error.hpp"

namespace inandout {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Options>
void expect_each_range_to_hold() {
  check_options(Options());
  Options options;
  for_each_option(options, [&]<class Value>(const Option& option, Value& value) {
    EXPECT_EQ(name_of_flag(flag_of(option.name)), option.name);
    if constexpr (is_number<Value>) {
      const Value preset = value;
      for (const double outside : {-1.0, 2 * option.range.most}) {
        value = static_cast<Value>(outside);
        EXPECT_THAT([&] { check_options(options); },
                    ThrowsMessage<InputError>(HasSubstr(std::string(option.name) + " is")));
      }
      value = static_cast<Value>(option.range.most);
      check_options(options);
      value = preset;
    }
  });
}

TEST(Options, EachNumberIsHeldToItsRangeByName) {
  expect_each_range_to_hold<SampleOptions>();
  expect_each_range_to_hold<VolumeOptions>();
  expect_each_range_to_hold<CertifyOptions>();
}

TEST(Options, TheEngineChecksThem) {
  Polytope line(1);
  line.variables[0] = {"x", 0, 1};
  SampleOptions sampling;
  sampling.thin = -1;
  EXPECT_THAT([&] { sample(Body(line), 1, sampling); }, ThrowsMessage<InputError>(HasSubstr("thin is -1")));
  VolumeOptions measuring;
  measuring.chains = 1;
  EXPECT_THAT([&] { volume(Body(line), measuring); }, ThrowsMessage<InputError>(HasSubstr("chains is 1")));
  measuring.error = 0;
  EXPECT_THAT([&] { volume(Body(line), measuring); }, ThrowsMessage<InputError>(HasSubstr("error is 0")));
}

TEST(Options, ValuesAreReadFromText) {
  std::optional<std::uint64_t> seed;
  EXPECT_TRUE(parse_value("18446744073709551615", {0, 0x1p63}, seed));
  EXPECT_EQ(seed, UINT64_MAX);
  for (const char* text : {"18446744073709551616", "-1", "1.5", "1,5", "nan", ""})
    EXPECT_FALSE(parse_value(text, {0, 0x1p63}, seed)) << text;
  Walk walk = Walk::automatic;
  EXPECT_TRUE(parse_value("Hit_and_Run", {}, walk));
  EXPECT_EQ(walk, Walk::hit_and_run);
  EXPECT_FALSE(parse_value("stroll", {}, walk));
}

}  // namespace
}  // namespace inandout
