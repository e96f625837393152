#include "host/common/options.hpp"

#include "inandout/error.hpp"

namespace inandout {
namespace {

struct AnyValue {
  template <class Value>
  operator Value() const {
    return {};
  }
};

/// The most values that can initialise the struct. A base counts as one.
template <class Struct, class... Values>
constexpr int count_fields() {
  if constexpr (requires { Struct{Values()..., AnyValue()}; })
    return count_fields<Struct, Values..., AnyValue>();
  return sizeof...(Values);
}

template <class Options>
constexpr int fields_outside_the_table() {
  int fields = count_fields<Options>();
  declare_options<Options>([&](auto /*field*/, const Option& /*option*/) { --fields; });
  return fields;
}

static_assert(fields_outside_the_table<RunOptions>() == 3,
              "declare every field but target, control and checkpoints in options.hpp");

template <class Options>
void check_ranges(const Options& options) {
  static_assert(fields_outside_the_table<Options>() == 1, "declare every field in options.hpp");
  const auto check = [&]<class Value, class Owner>(Value Owner::* field, const Option& option) {
    if constexpr (is_number<Value>) {
      const Value value = options.*field;
      if (option.range.contains(value) || (value == 0 && Options().*field == 0)) return;
      throw InputError(
          fmt::format("{} is {}, but must be {}", option.name, value, describe_values<Value>(option.range)));
    }
  };
  declare_options<RunOptions>(check);
  declare_options<Options>(check);
}

}  // namespace

std::string flag_of(std::string_view name) {
  std::string flag = fmt::format("--{}", name == "epsilon" ? "certify" : name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string name_of_flag(std::string_view flag) {
  std::string name(flag == flag_of("epsilon") ? "epsilon" : flag.substr(flag.find_first_not_of('-')));
  std::ranges::replace(name, '-', '_');
  return name;
}

void check_options(const SampleOptions& options) { check_ranges(options); }
void check_options(const CertifyOptions& options) { check_ranges(options); }

void check_options(const VolumeOptions& options) {
  check_ranges(options);
  if (options.chains == 1) throw InputError("chains is 1, but a volume's error needs at least 2");
}

}  // namespace inandout
