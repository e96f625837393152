#include <nanobind/stl/filesystem.h>

#include "host/run/memory_sink.hpp"
#include "inandout/files.hpp"
#include "kernels/aligned_vector.hpp"
#include "kernels/gpus.hpp"
#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {
namespace {

/// Collects rows in memory that NumPy then takes over.
template <class Real>
class ArraySink final : public Sink {
 public:
  explicit ArraySink(std::size_t expected_rows) : memory_(values_, expected_rows) {}

  void start(std::span<const std::string> names) override {
    width_ = names.size();
    memory_.start(names);
  }
  void write(std::span<const double> rows) override { memory_.write(rows); }
  void finish() override {}

  Output take() {
    const std::size_t rows = values_.size() / width_;
    return to_array(std::move(values_), rows, width_);
  }

 private:
  std::size_t width_ = 0;
  AlignedVector<Real> values_;  ///< JAX copies an array that does not start on a cache line
  MemorySink<Real, CacheLineAllocator<Real>> memory_;
};

/// A file's sink that can be closed at once: a traceback would keep an unfinished file open for long.
class FileSink final : public Sink {
 public:
  FileSink(const std::filesystem::path& path, bool single)
      : file_(open_file_sink(path, single ? Precision::float32 : Precision::float64)) {}

  void start(std::span<const std::string> names) override { file_->start(names); }
  void write(std::span<const double> rows) override { file_->write(rows); }
  void finish() override { file_->finish(); }
  void close() { file_.reset(); }

 private:
  std::unique_ptr<Sink> file_;
};

nb::dict draw(Sampler& sampler, std::int64_t rows, Sink& sink, double ess, Job& job) {
  return to_python(job.run([&] { return sampler.draw(rows, sink, ess); }));
}

nb::dict draw_certified(CertifiedSampler& sampler, std::int64_t rows, Sink& sink, Job& job) {
  return to_python(CertifiedRun{sampler.plan(), job.run([&] { return sampler.draw(rows, sink); })});
}

/// Binds a sampler with its `start`. It keeps the job's control, so the job has to live as long.
template <class AnySampler, class Options>
nb::class_<AnySampler> bind_with_start(nb::module_& module, const char* name) {
  const auto start = [](const Body& body, Options options, std::int64_t rows, Job& job) {
    options.control = job.control();
    return job.run([&] { return AnySampler(body, options, rows); });
  };
  return nb::class_<AnySampler>(module, name).def_static("start", start, nb::keep_alive<0, 4>());
}

using DeviceArray = nb::ndarray<nb::array_api>;

/// `gpu` is -1 for the host.
DeviceArray to_device_array(const std::shared_ptr<double>& values, std::size_t rows, std::size_t width,
                            int gpu) {
  const int kind = gpu < 0 ? int{nb::device::cpu::value} : int{nb::device::cuda::value};
  return DeviceArray(values.get(), {rows, width}, to_owner(values), {}, nb::dtype<double>(), kind,
                     std::max(gpu, 0));
}

DeviceArray copy_rows(const nb::ndarray<const double, nb::ndim<2>, nb::c_contig>& rows, bool to_host) {
  const std::span values(rows.data(), rows.size());
  const bool on_gpu = rows.device_type() == nb::device::cuda::value;
  if (on_gpu && !to_host)
    return to_device_array(duplicate(rows.device_id(), values), rows.shape(0), rows.shape(1),
                           rows.device_id());
  const auto storage = std::make_shared<AlignedVector<double>>(values.size());
  if (on_gpu)
    download(rows.device_id(), values, storage->data());
  else
    std::ranges::copy(values, storage->data());
  return to_device_array({storage, storage->data()}, rows.shape(0), rows.shape(1), -1);
}

nb::tuple draw_on_device(Sampler& sampler, std::int64_t rows, std::size_t width, Job& job) {
  const DeviceSamples samples = job.run([&] { return sampler.draw_on_device(rows); });
  return nb::make_tuple(to_device_array(samples.values, rows, width, samples.gpu), to_python(samples.report));
}

template <class Real>
void bind_array_sink(nb::module_& module, const char* name) {
  nb::class_<ArraySink<Real>, Sink>(module, name)
      .def(nb::init<std::size_t>())
      .def("take", &ArraySink<Real>::take);
}

}  // namespace

void bind_sampler(nb::module_& module) {
  nb::class_<Sink>(module, "Sink");  // NOLINT(bugprone-unused-raii): this registers the type
  nb::class_<FileSink, Sink>(module, "FileSink")
      .def(nb::init<const std::filesystem::path&, bool>())
      .def("close", &FileSink::close);
  bind_array_sink<double>(module, "Float64Sink");
  bind_array_sink<float>(module, "Float32Sink");

  bind_with_start<Sampler, SampleOptions>(module, "Sampler")
      .def("draw", draw)
      .def("draw_on_device", draw_on_device);
  bind_with_start<CertifiedSampler, CertifyOptions>(module, "CertifiedSampler")
      .def("plan", [](const CertifiedSampler& sampler) { return to_python(sampler.plan()); })
      .def("describe", [](const CertifiedSampler& sampler) { return to_text(describe(sampler.plan())); })
      .def("draw", draw_certified);
  // The stub that nanobind would write for an array of no framework is not Python.
  module.def("copy_rows", copy_rows, nb::sig("def copy_rows(rows: object, to_host: bool, /) -> typing.Any"));
}

}  // namespace inandout::python
