#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/formats/atomic_file.hpp"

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
  if (const std::string caveats = caveats_of(body); !caveats.empty()) report["caveat"] = caveats;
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

void run_info(const Arguments& arguments, Console& console) {
  Seconds seconds;
  const Body body = load_body(arguments, console, seconds);
  console.answer(to_json(body, seconds), describe(body));
}

void run_prepare(const Arguments& arguments, Console& console) {
  require_distinct(arguments);
  // Finds an unwritable output before the work starts.
  static_cast<void>(formats::AtomicFile(arguments.output));
  Seconds seconds;
  const Body body = load_body(arguments, console, seconds);
  body.save(arguments.output);
  console.say(fmt::format("{}saved to {}", describe(body), arguments.output));
  console.answer(to_json(body, seconds), "");
}

}  // namespace inandout::cli
