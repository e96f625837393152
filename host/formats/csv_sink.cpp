#include <fmt/compile.h>

#include <algorithm>
#include <vector>

#include "host/formats/sinks.hpp"
#include "kernels/parallel.hpp"

namespace inandout::formats {
namespace {

// A block is worth a task and stays in the cache; several for each thread even out their loads.
constexpr std::size_t values_per_block = 8192;
constexpr std::size_t blocks_per_thread = 8;

std::string header_cell(std::string name) {
  // Names come from the input file, and a spreadsheet would run one that starts like a formula.
  const std::size_t first = name.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && name.find_first_of("=+-@") == first) name.insert(0, "'");
  if (!name.empty() && name.find_first_of(",;\"# \t\r\n") == std::string::npos) return name;

  std::string cell = "\"";
  for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

template <class Real>
class CsvSink final : public Sink {
 public:
  explicit CsvSink(std::unique_ptr<AtomicFile> file) : file_(std::move(file)) {}

  void start(std::span<const std::string> names) override {
    columns_ = names.size();
    std::string header;
    for (const std::string& name : names) header += (header.empty() ? "" : ",") + header_cell(name);
    if (file_->size() == 0) file_->write(header + '\n');
  }

  /// Formats a few blocks for each thread at a time, so that memory does not grow with the rows passed.
  void write(std::span<const double> rows) override {
    if (rows.empty()) return;
    const std::size_t block_size = std::max<std::size_t>(1, values_per_block / columns_) * columns_;
    texts_.resize(blocks_per_thread * thread_count());
    for (std::size_t first = 0; first < rows.size(); first += texts_.size() * block_size) {
      const std::size_t count = std::min(texts_.size(), (rows.size() - first - 1) / block_size + 1);
      parallel_for(count, [&](std::size_t i) {
        const std::span<const double> rest = rows.subspan(first + i * block_size);
        format(rest.first(std::min(block_size, rest.size())), texts_[i]);
      });
      for (std::size_t i = 0; i < count; ++i) file_->write({texts_[i].data(), texts_[i].size()});
    }
  }

  void finish() override { file_->commit(); }

 private:
  void format(std::span<const double> rows, fmt::memory_buffer& text) const {
    text.clear();
    std::size_t column = 0;
    for (const double value : rows) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), static_cast<Real>(value) + Real{0});  // no -0
      if (++column == columns_) column = 0;
      text.push_back(column == 0 ? '\n' : ',');
    }
  }

  std::unique_ptr<AtomicFile> file_;
  std::size_t columns_ = 0;
  std::vector<fmt::memory_buffer> texts_;  ///< one for each block
};

}  // namespace

std::unique_ptr<Sink> make_csv_sink(std::unique_ptr<AtomicFile> file, Precision precision) {
  if (precision == Precision::float32) return std::make_unique<CsvSink<float>>(std::move(file));
  return std::make_unique<CsvSink<double>>(std::move(file));
}

}  // namespace inandout::formats
