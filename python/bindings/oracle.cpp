#include "inandout/oracle.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {
namespace {

using Names = std::vector<std::string>;

/// The function is borrowed, and must return an array with one answer for each point.
template <class Answer>
auto batch_function(nb::handle function, std::size_t dimension) {
  return [function, dimension](std::span<const double> points, std::span<Answer> answers) {
    const nb::gil_scoped_acquire acquire;
    // The function gets a copy, which it may keep or change.
    const nb::object result =
        function(to_array(std::vector(points.begin(), points.end()), answers.size(), dimension));
    std::copy_n(nb::cast<Input<Answer>>(result).data(), answers.size(), answers.begin());
  };
}

Body oracle_body_of(nb::handle contains, const Input<double>& centre, double inner_radius,
                    double outer_radius, double rms_radius, const Names& names, Job& job) {
  return job.run([&] {
    return batch_oracle_body(batch_function<std::uint8_t>(contains, centre.size()),
                             {to_vector(centre), inner_radius, outer_radius, rms_radius},
                             {names, "cpu", job.control()});
  });
}

Body epigraph_of(nb::handle potential, nb::handle probed, const Input<double>& start, const Names& names,
                 Job& job) {
  return job.run([&] {
    return detail::probed_density(batch_function<double>(potential, start.size()),
                                  batch_function<double>(probed, start.size()), to_vector(start),
                                  {names, "cpu", job.control()})
        .epigraph;
  });
}

Body intersection_of(const std::vector<NormBall>& balls, const Polytope* polytope, const Names& names,
                     const std::string& device, Job& job) {
  const RoundingOptions options{names, device, job.control()};
  return job.run(
      [&] { return polytope ? intersection(balls, *polytope, options) : intersection(balls, options); });
}

/// Passes on the rows of an epigraph without their last variable, the height.
class WithoutHeight final : public Sink {
 public:
  explicit WithoutHeight(Sink& sink) : sink_(sink) {}

  void start(std::span<const std::string> names) override {
    width_ = names.size();
    sink_.start(names.first(width_ - 1));
  }
  void write(std::span<const double> rows) override {
    kept_.clear();
    for (; !rows.empty(); rows = rows.subspan(width_))
      kept_.insert(kept_.end(), rows.data(), rows.data() + width_ - 1);
    sink_.write(kept_);
  }
  void finish() override { sink_.finish(); }

 private:
  Sink& sink_;
  std::size_t width_ = 0;
  std::vector<double> kept_;
};

}  // namespace

void bind_oracle(nb::module_& module) {
  nb::class_<NormBall>(module, "NormBall")
      .def_static("of_norm",
                  [](const Input<double>& centre, double radius, double p, const Input<double>& matrix) {
                    return NormBall{to_vector(centre), radius, p, to_vector(matrix)};
                  })
      .def_static("of_form", [](const Input<double>& centre, const Input<double>& form, double radius) {
        return ellipsoid(to_vector(centre), to_vector(form), radius);
      });
  nb::class_<WithoutHeight, Sink>(module, "WithoutHeight").def(nb::init<Sink&>(), nb::keep_alive<1, 2>());

  module.def("oracle_body", oracle_body_of, nb::keep_alive<0, 1>());
  module.def("epigraph", epigraph_of, nb::keep_alive<0, 1>());
  module.def("intersection", intersection_of, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
}

}  // namespace inandout::python
