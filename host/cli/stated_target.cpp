#include "host/cli/stated_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "host/cli/checksums.hpp"
#include "host/common/labels.hpp"
#include "kernels/archive.hpp"

namespace inandout::cli {
namespace {

/// A comma list, or a file that holds one row or one column.
Table to_row(const char* option, const std::string& text, const Control& control) {
  Table list;
  for (const auto item : std::views::split(text, ',')) {
    const std::string word(item.begin(), item.end());
    if (const auto value = to_number(word)) {
      list.values.push_back(*value);
      continue;
    }
    if (std::error_code ignored; !std::filesystem::exists(text, ignored))
      throw InputError(
          fmt::format("{}: '{}' is not a number, and there is no file of that name", option, word));
    Table table = read_table(text, control);
    if (table.rows != 1 && table.columns != 1)
      throw InputError(fmt::format("{}: {} has {} rows of {} numbers, not one row or one column", option,
                                   text, table.rows, table.columns));
    // A lone entry's header may be a mere title.
    if (table.columns == 1) {
      table.column_names = std::move(table.row_names);
      table.column_names_in_doubt = false;
    }
    return table;
  }
  return list;
}

/// Names in doubt count only if one of them is a variable's.
std::vector<std::string> trusted_columns(const Table& table, const std::vector<std::string>& names) {
  const bool counts = !table.column_names_in_doubt ||
                      std::ranges::find_first_of(table.column_names, names) != table.column_names.end();
  return counts ? table.column_names : std::vector<std::string>();
}

}  // namespace

StatedTarget::StatedTarget(const TargetArguments& arguments, const Control& control) : arguments_(arguments) {
  if (arguments.kind != "gaussian" &&
      (!arguments.mean.empty() || arguments.sigma || !arguments.covariance.empty()))
    throw InputError("--mean, --sigma and --cov need --target gaussian");
  if ((arguments.kind == "exponential") == arguments.slope.empty())
    throw InputError("--slope and --target exponential need each other");
  vector_ = arguments.slope.empty() ? to_row("--mean", arguments.mean, control)
                                    : to_row("--slope", arguments.slope, control);
  if (!arguments.covariance.empty()) covariance_ = read_table(arguments.covariance, control);
  if (covariance_.rows != covariance_.columns)
    throw InputError(fmt::format("--cov: {} has {} rows of {} numbers, but a covariance is square",
                                 arguments.covariance, covariance_.rows, covariance_.columns));
}

Target StatedTarget::on(const Polytope& polytope) const {
  if (arguments_.kind == "uniform") return Uniform{};
  const std::vector<std::string> names = polytope.names();
  NameMatcher variables(names, "variable");
  std::vector<double> vector;
  for (const std::size_t place : variables.places(arguments_.slope.empty() ? "--mean" : "--slope",
                                                  trusted_columns(vector_, names), vector_.values.size()))
    vector.push_back(vector_.values[place]);
  std::vector<double> covariance;
  const auto [rows, columns] = variables.places_in_square(
      "--cov", covariance_.row_names, trusted_columns(covariance_, names), covariance_.rows);
  for (const std::size_t row : rows)
    for (const std::size_t column : columns)
      covariance.push_back(covariance_.values[row * covariance_.columns + column]);
  return with(std::move(vector), std::move(covariance));
}

std::uint32_t StatedTarget::checksum() const {
  std::uint32_t sum =
      arguments_.kind == "uniform" ? 0 : cli::checksum(with(vector_.values, covariance_.values));
  for (const auto* labels : {&vector_.column_names, &covariance_.row_names, &covariance_.column_names})
    for (const std::string& label : *labels) sum = cli::checksum(Archive::of(label), sum);
  return sum;
}

Target StatedTarget::with(std::vector<double> vector, std::vector<double> covariance) const {
  if (arguments_.kind == "exponential") return Exponential{std::move(vector)};
  return Gaussian{std::move(vector), arguments_.sigma.value_or(1), std::move(covariance)};
}

}  // namespace inandout::cli
