#include "inandout/body.hpp"

#include <array>

#include "host/prepare/preparation.hpp"
#include "host/prepare/quantities.hpp"
#include "kernels/parallel.hpp"

namespace inandout {

std::string_view name_of(Status status) {
  return std::array{"bounded", "unbounded", "empty", "point"}.at(static_cast<std::size_t>(status));
}

Body::Body(Polytope polytope, const Control& control, double tolerance) {
  prepare::validate_tolerance(tolerance);
  const Progress progress(control);
  with_threads(control.threads, [&] {
    prepared_ = std::make_shared<const Prepared>(prepare::prepare(std::move(polytope), tolerance, progress));
  });
}

const Polytope& Body::polytope() const { return prepared_->polytope; }

Status Body::status() const { return prepared_->status; }

const std::string& Body::diagnosis() const { return prepared_->diagnosis; }

const std::string& Body::caveat() const { return prepared_->caveat; }

int Body::dimension() const { return status() == Status::empty ? -1 : prepared_->frame.dimension; }

int Body::facets() const { return prepared_->frame.facets(); }

}  // namespace inandout
