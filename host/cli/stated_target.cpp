#include "host/cli/stated_target.hpp"

#include "host/common/labels.hpp"
#include "host/common/option_values.hpp"
#include "host/targets/target.hpp"
#include "inandout/error.hpp"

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

}  // namespace

StatedTarget::StatedTarget(const TargetArguments& arguments, const Control& control) : arguments_(arguments) {
  if (!std::holds_alternative<Gaussian>(arguments.kind) &&
      (!arguments.mean.empty() || arguments.sigma || !arguments.covariance.empty()))
    throw InputError("--mean, --sigma and --cov need --target gaussian");
  if (std::holds_alternative<Exponential>(arguments.kind) == arguments.slope.empty())
    throw InputError("--slope and --target exponential need each other");
  vector_ = arguments.slope.empty() ? to_row("--mean", arguments.mean, control)
                                    : to_row("--slope", arguments.slope, control);
  if (!arguments.covariance.empty()) covariance_ = read_table(arguments.covariance, control);
  if (covariance_.rows != covariance_.columns)
    throw InputError(fmt::format("--cov: {} has {} rows of {} numbers, but a covariance is square",
                                 arguments.covariance, covariance_.rows, covariance_.columns));
}

Target StatedTarget::operator()(const Polytope& polytope) const {
  if (is_uniform(arguments_.kind)) return Uniform{};
  NameMatcher variables(polytope.names(), "variable");
  const auto vector_labels = variables.trusted(vector_.column_names, vector_.column_names_in_doubt);
  const auto column_labels = variables.trusted(covariance_.column_names, covariance_.column_names_in_doubt);
  std::vector<double> vector;
  for (const std::size_t place : variables.places(arguments_.slope.empty() ? "--mean" : "--slope",
                                                  vector_labels, vector_.values.size()))
    vector.push_back(vector_.values[place]);
  std::vector<double> covariance;
  const auto [rows, columns] =
      variables.places_in_square("--cov", covariance_.row_names, column_labels, covariance_.rows);
  for (const std::size_t row : rows)
    for (const std::size_t column : columns)
      covariance.push_back(covariance_.values[row * covariance_.columns + column]);
  return with(std::move(vector), std::move(covariance));
}

Target StatedTarget::with(std::vector<double> vector, std::vector<double> covariance) const {
  const auto fill = [&]<class Kind>(const Kind& kind) -> Target {
    if constexpr (std::same_as<Kind, Gaussian>) {
      return Gaussian{std::move(vector), arguments_.sigma.value_or(1), std::move(covariance)};
    } else if constexpr (std::same_as<Kind, Exponential>) {
      return Exponential{std::move(vector)};
    } else {
      static_assert(std::is_empty_v<Kind>, "give this target's parameters their flags");
      return kind;
    }
  };
  return std::visit(fill, arguments_.kind);
}

}  // namespace inandout::cli
