#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "host/formats/bytes.hpp"
#include "host/formats/sinks.hpp"

namespace inandout::formats {
namespace {

template <class Real>
std::string_view bytes_of(std::span<const Real> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

class NpySink final : public Sink {
 public:
  NpySink(std::unique_ptr<AtomicFile> file, Precision precision)
      : file_(std::move(file)), precision_(precision) {}

  /// The header stays blank until `finish`, so that NumPy refuses what a killed run leaves.
  void start(std::span<const std::string> names) override {
    columns_ = names.size();
    if (file_->size() == 0) file_->write(std::string(npy_header_size, '\0'));
  }

  void write(std::span<const double> rows) override {
    if (precision_ == Precision::float64) return file_->write(bytes_of(rows));
    for (; !rows.empty(); rows = rows.subspan(floats_.size())) {
      const std::span<const double> piece = rows.first(std::min(chunk_size, rows.size()));
      floats_.assign(piece.begin(), piece.end());
      file_->write(bytes_of<float>(floats_));
    }
  }

  void finish() override {
    file_->overwrite(0, header());
    file_->commit();
  }

 private:
  std::string header() const {
    constexpr std::string_view magic_and_version("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t length = npy_header_size - magic_and_version.size() - sizeof(std::uint16_t);
    const int value_size = precision_ == Precision::float64 ? 8 : 4;
    const std::string description =
        fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', value_size,
                    columns_ == 0 ? 0 : (file_->size() - npy_header_size) / value_size / columns_, columns_);
    return fmt::format("{}{}{}{:<{}}\n", magic_and_version, static_cast<char>(length), '\0', description,
                       length - 1);
  }

  std::unique_ptr<AtomicFile> file_;
  Precision precision_;
  std::uint64_t columns_ = 0;
  std::vector<float> floats_;
};

}  // namespace

std::unique_ptr<Sink> make_npy_sink(std::unique_ptr<AtomicFile> file, Precision precision) {
  return std::make_unique<NpySink>(std::move(file), precision);
}

}  // namespace inandout::formats
