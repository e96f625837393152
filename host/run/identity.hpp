// What a checkpoint is for: all that decides a run's result, under the names of the command's flags.
#pragma once

#include "host/common/options.hpp"
#include "host/common/report_json.hpp"

namespace inandout::run {

/// The target, and what is done to a polytope once it is read.
Json settings_of(const BodySource& body, const Target& target);

std::uint32_t checksum_of_list(std::span<const BodySource> bodies);

/// The contents of the bodies are left out, as each is read only when its turn comes.
template <class Options>
Json identity_of(std::string_view job, std::span<const BodySource> bodies, const Options& options) {
  Json identity{{"job", job}, {"list of bodies", checksum_of_list(bodies)}};
  for_each_option(options, [&](const Option& option, const auto& value) {
    if (option.must_match_checkpoint) identity[flag_of(option.name)] = json_of(value);
  });
  identity.update(settings_of(bodies.front(), options.target));
  return identity;
}

/// The first flag that differs. A seed that was not given matches any, as does an option that the checkpoint
/// is older than.
std::optional<std::string> find_difference(const Json& identity, Json saved);

}  // namespace inandout::run
