// Reports as JSON, and the words that sampling and volume estimation share.
#pragma once

#include <fmt/format.h>

#include "host/cli/console.hpp"
#include "host/common/report_fields.hpp"

namespace inandout::cli {

/// An infinite number becomes null.
template <class Value>
Json to_json(const Value& value) {
  Json json;
  if constexpr (HasFields<Value>) {
    for_each_field(value, [&](const char* name, const auto& field) { json[name] = to_json(field); });
  } else if constexpr (is_list<Value>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(to_json(item));
  } else {
    json = value;
  }
  return json;
}

/// Adds the time spent on the body, which the library's report does not cover.
inline void add_loading(const Seconds& loading, RunReport& report) {
  report.seconds.read = loading.read;
  report.seconds.prepare += loading.prepare;
}

inline std::string describe_run(const RunReport& report) {
  return fmt::format("{} on {}, seed {}, {} chains", name_of(report.walk), report.device, report.seed,
                     report.chains);
}

inline std::string describe_seconds(const Seconds& seconds) {
  return fmt::format("{:.2f} s: read {:.2f}, prepare {:.2f}, warm-up {:.2f}, sample {:.2f}, write {:.2f}",
                     seconds.read + seconds.prepare + seconds.warmup + seconds.sample + seconds.write,
                     seconds.read, seconds.prepare, seconds.warmup, seconds.sample, seconds.write);
}

}  // namespace inandout::cli
