#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/formats/atomic_file.hpp"
#include "host/run/loading.hpp"

namespace inandout::cli {
namespace {

Json to_json(const Body& body, const Seconds& seconds) {
  const bool empty = body.status() == Status::empty;
  Json report{{"status", name_of(body.status())},
              {"variables", body.polytope().variables.size()},
              {"dimension", empty ? Json() : Json(body.dimension())},
              {"facets", empty ? Json() : Json(body.facets())},
              {"seconds", {{"read", seconds.read}, {"prepare", seconds.prepare}}}};
  if (!body.diagnosis().empty()) report["diagnosis"] = body.diagnosis();
  if (const std::string caveats = run::caveats_of(body); !caveats.empty()) report["caveat"] = caveats;
  return report;
}

std::string describe(const Body& body) {
  std::string text =
      fmt::format("status     {}\nvariables  {}\n", name_of(body.status()), body.polytope().variables.size());
  if (body.status() != Status::empty)
    text += fmt::format("dimension  {}\nfacets     {}\n", body.dimension(), body.facets());
  return body.diagnosis().empty() ? text : text + body.diagnosis() + "\n";
}

}  // namespace

BodySource only_body(const Arguments& arguments, Console& console) {
  BodySource source(arguments.paths.front(), arguments.body);
  source.on_prepared = [&console](const Body& body) { console.warn(run::caveats_of(body)); };
  return source;
}

void run_info(const Arguments& arguments, Console& console) {
  run::Loading loading(only_body(arguments, console), console.control());
  const Body body = loading.prepare();
  console.answer(to_json(body, loading.seconds()), describe(body));
}

void run_prepare(const Arguments& arguments, Console& console) {
  run::require_distinct(arguments.paths.front(), arguments.output);
  // Finds an unwritable output before the work starts.
  static_cast<void>(formats::AtomicFile(arguments.output));
  run::Loading loading(only_body(arguments, console), console.control());
  const Body body = loading.prepare();
  body.save(arguments.output);
  console.say(fmt::format("{}saved to {}", describe(body), arguments.output));
  console.answer(to_json(body, loading.seconds()), "");
}

}  // namespace inandout::cli
