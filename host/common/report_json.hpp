#pragma once

#include <nlohmann/json.hpp>

#include "host/common/option_values.hpp"
#include "host/common/report_fields.hpp"

namespace inandout {

using Json = nlohmann::ordered_json;

/// A report or an option's value. An infinite number becomes null.
template <class Value>
Json json_of(const Value& value) {
  Json json;
  if constexpr (HasFields<Value>) {
    for_each_field(value, [&](const char* name, const auto& field) { json[name] = json_of(field); });
  } else if constexpr (is_list<Value>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(json_of(item));
  } else if constexpr (is_optional<Value>) {
    if (value) json = *value;
  } else if constexpr (std::is_enum_v<Value>) {
    json = name_of(value);
  } else {
    json = value;
  }
  return json;
}

}  // namespace inandout
