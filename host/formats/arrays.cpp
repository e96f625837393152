#include "host/formats/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <unordered_set>

#include "host/formats/readers.hpp"
#include "host/formats/sense.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

/// The spellings of one array's name, as SciPy, MATLAB, MPT and the COBRA toolbox have them.
using Names = std::initializer_list<std::string_view>;

const Names inequalities{"A", "A_ub", "Aub", "Aineq", "A_ineq"};
const Names inequality_sides{"b", "b_ub", "bub", "bineq", "b_ineq"};
const Names equalities{"A_eq", "Aeq", "Ae"};
const Names equality_sides{"b_eq", "beq", "be"};
const Names lower_bounds{"lb", "lower"};
const Names upper_bounds{"ub", "upper"};
const Names senses{"csense", "sense"};
const Names costs{"c", "f"};
const Names others{"S",     "bounds", "names",  "rxns",         "mets", "dxdt", "osense", "osenseStr",
                   "C",     "d",      "dsense", "ctrs",         "E",    "D",    "evarlb", "evarub",
                   "evarc", "evars",  "F",      "unconstrained"};

bool holds(Names names, std::string_view name) { return std::ranges::find(names, name) != names.end(); }

template <class Number>
long double item(const void* block, std::size_t index) {
  Number value{};
  std::memcpy(&value, static_cast<const char*>(block) + index * sizeof value, sizeof value);
  return value;
}

class ArrayReader {
 public:
  ArrayReader(const Arrays& arrays, const Source& source) : arrays_(arrays), source_(source) {}

  Polytope read() && {
    arrays_.contains("S") ? read_cobra() : read_plain();
    if (const Named sense = find({"osenseStr"})) {
      read_objective_sense(sense, fmt::format("{}", fmt::join(sense.array->words, "")));
    } else if (const Named sign = find({"osense"})) {
      const double value = values(sign, 1)[0];
      read_objective_sense(sign, value == -1 ? "max" : value == 1 ? "min" : "");
    }
    if (const Named hessian = find({"F"}); hessian && !hessian.array->entries.empty())
      mark_objective_quadratic(polytope_);
    settle_variables();
    return std::move(polytope_);
  }

 private:
  struct Named {
    std::string_view name;
    const Array* array = nullptr;

    explicit operator bool() const { return array != nullptr; }
  };

  [[noreturn]] void fail(Named at, std::string_view cause) const {
    source_.fail(fmt::format("'{}' {}", at.name, cause));
  }

  /// An empty array counts as absent, as in MATLAB's linprog.
  Named find(Names names) {
    Named found{*names.begin()};
    for (const std::string_view name : names) {
      const auto entry = arrays_.find(name);
      if (entry == arrays_.end()) continue;
      used_.insert(name);
      const Array& array = entry->second;
      if (!array.fault.empty()) fail({name}, array.fault);
      if (array.rows == 0 || array.columns == 0) continue;
      if (found) fail(found, fmt::format("and '{}' are two names for one thing; keep one of them", name));
      found = {name, &array};
    }
    return found;
  }

  Named require(Names names, Named user) {
    const Named found = find(names);
    if (!found) fail(user, fmt::format("needs '{}' beside it", found.name));
    return found;
  }

  /// A row or column of `count` numbers, or one number for all.
  std::vector<double> values(Named vector, std::size_t count, double if_absent = 0) const {
    std::vector<double> result(count, vector ? 0 : if_absent);
    if (!vector) return result;
    const Array& array = *vector.array;
    if (!array.words.empty()) fail(vector, "holds text, not numbers");
    const bool is_scalar = array.rows == 1 && array.columns == 1;
    if (!is_scalar && (std::min(array.rows, array.columns) != 1 || array.rows * array.columns != count))
      fail(vector, fmt::format("is {} by {}, but must hold {} numbers", array.rows, array.columns, count));
    for (const auto [row, column, value] : array.entries) {
      if (std::isnan(value)) fail(vector, fmt::format("has NaN as entry {}", row + column + 1));
      if (is_scalar) result.assign(count, value);
      if (!is_scalar) result[row + column] = value;
    }
    return result;
  }

  /// The two columns of an array of lower and upper limits; one row stands for all.
  std::vector<std::array<double, 2>> ranges(Named pairs, std::size_t count) const {
    const Array& array = *pairs.array;
    if (!array.words.empty() || array.columns != 2 || (array.rows != count && array.rows != 1))
      fail(pairs, fmt::format("must hold {} rows of a lower and an upper limit", count));
    std::vector<std::array<double, 2>> result(array.rows);
    for (const auto [row, column, value] : array.entries) {
      if (std::isnan(value))
        fail(pairs, fmt::format("has NaN in row {}; write an infinity for no limit", row + 1));
      result[row][column] = model_bound(value);
    }
    result.resize(count, result[0]);
    return result;
  }

  std::vector<std::string> words(Named list, std::size_t count) const {
    if (!list) return std::vector<std::string>(count);
    if (list.array->words.size() != count)
      fail(list, fmt::format("holds {} names, but must hold {}", list.array->words.size(), count));
    return list.array->words;
  }

  std::vector<Sense> senses_of(Named list, std::size_t count, Sense if_absent) const {
    std::vector<Sense> result(list ? 0 : count, if_absent);
    if (!list) return result;
    std::vector<std::string> marks = list.array->words;
    if (marks.size() == 1 && !parse_sense(marks[0])) {  // a letter for each row
      marks.clear();
      for (const char letter : list.array->words[0]) marks.emplace_back(1, letter);
    }
    if (marks.size() != count && marks.size() != 1)
      fail(list, fmt::format("holds {} senses, but there are {} rows", marks.size(), count));
    for (const std::string& mark : marks) {
      const auto sense = parse_sense(mark);
      if (!sense) fail(list, fmt::format("holds {}, which is none of L, G and E", shown(mark)));
      result.push_back(*sense);
    }
    result.resize(count, result[0]);
    return result;
  }

  void add_variables(std::size_t count, Named lower, Named upper, Named objective, Named names) {
    const std::size_t first = polytope_.variables.size();
    source_.check_size(first + count, 0);
    const std::vector<double> lowest = values(lower, count, -infinity);
    const std::vector<double> highest = values(upper, count, infinity);
    const std::vector<double> gains = values(objective, count);
    const std::vector<std::string> labels = words(names, count);
    for (std::size_t j = 0; j < count; ++j)
      polytope_.variables.push_back({labels[j].empty() ? fmt::format("x{}", first + j + 1) : labels[j],
                                     lowest[j], highest[j], gains[j]});
  }

  /// Adds a constraint for each row of the matrix, and returns the index of the first.
  std::size_t add_rows(Named matrix, Named sides, Named marks, Sense usual, Named names) {
    const std::size_t first = polytope_.constraints.size();
    const std::size_t count = matrix.array->rows;
    source_.check_size(0, first + count);
    // RAVEN allows a lower and an upper limit for each metabolite.
    const bool is_ranged =
        matrix.name == "S" && sides && sides.array->rows == count && sides.array->columns == 2;
    const auto limits = is_ranged ? ranges(sides, count) : std::vector<std::array<double, 2>>();
    const std::vector<double> side = values(is_ranged ? Named{} : sides, count);
    const std::vector<Sense> sense = senses_of(marks, count, usual);
    const std::vector<std::string> labels = words(names, count);
    for (std::size_t i = 0; i < count; ++i) {
      source_.tick();
      Constraint& row = polytope_.constraints.emplace_back();
      row.name = labels[i].empty() ? fmt::format("row {} of {}", i + 1, matrix.name) : labels[i];
      set_side(row, sense[i], side[i]);
      if (is_ranged) std::tie(row.lower, row.upper) = std::pair(limits[i][0], limits[i][1]);
      if (row.lower == infinity || row.upper == -infinity)
        fail(sides, fmt::format("has an infinity that nothing can meet as entry {}", i + 1));
    }
    return first;
  }

  /// Puts the matrix into a block of the constraints, which it must fill exactly.
  void add_terms(Named matrix, std::size_t first_row, std::size_t rows, std::size_t first_column,
                 std::size_t columns) {
    const Array& array = *matrix.array;
    if (!array.words.empty()) fail(matrix, "holds text, not numbers");
    if (array.rows != rows || array.columns != columns)
      fail(matrix,
           fmt::format("is {} by {}, but must be {} by {}", array.rows, array.columns, rows, columns));
    for (const auto [row, column, value] : array.entries) {
      source_.tick();
      if (!std::isfinite(value))
        fail(matrix, fmt::format("has {} in row {}, column {}", value, row + 1, column + 1));
      polytope_.constraints[first_row + row].terms.push_back(
          {static_cast<int>(first_column + column), value});
    }
  }

  /// [S E; C D] (v, e) compares with (b, d), as the toolbox builds its linear program.
  void read_cobra() {
    const Named s = find({"S"});
    if (!s) fail(s, "is empty, so the model has no reactions");
    const std::size_t fluxes = s.array->columns;
    add_variables(fluxes, require({"lb"}, s), require({"ub"}, s), find({"c"}), find({"rxns"}));
    const Named e = find({"E"});
    const Named d = find({"D"});
    const std::size_t extras = e ? e.array->columns : d ? d.array->columns : 0;
    if (extras > 0)
      add_variables(extras, require({"evarlb"}, e ? e : d), require({"evarub"}, e ? e : d), find({"evarc"}),
                    find({"evars"}));

    // Older models keep their coupling constraints as further rows of A, and b and csense are as long.
    const Named whole = find({"A"});
    const Named rates = find({"dxdt"});
    const Named sides = rates ? rates : find({"b"});
    const bool is_old = whole && whole.array->rows > s.array->rows;
    const Named balance = is_old ? whole : s;
    if (is_old) require({"csense"}, whole);
    const Named mets = find({"mets"});
    add_rows(balance, sides, find({"csense"}), Sense::equal, is_old ? Named{} : mets);
    add_terms(balance, 0, balance.array->rows, 0, fluxes);
    if (e) add_terms(e, 0, balance.array->rows, fluxes, extras);

    if (const Named c = find({"C"})) {
      const std::size_t first =
          add_rows(c, require({"d"}, c), require({"dsense"}, c), Sense::equal, find({"ctrs"}));
      add_terms(c, first, c.array->rows, 0, fluxes);
      if (d) add_terms(d, first, c.array->rows, fluxes, extras);
    } else if (d) {
      require({"C"}, d);
    }
    drop_boundary(values(find({"unconstrained"}), s.array->rows));
  }

  /// RAVEN marks the boundary metabolites that it has kept.
  void drop_boundary(const std::vector<double>& marks) {
    std::vector<Constraint> kept;
    for (std::size_t i = 0; i < polytope_.constraints.size(); ++i)
      if (i >= marks.size() || marks[i] == 0) kept.push_back(std::move(polytope_.constraints[i]));
    if (const std::size_t dropped = polytope_.constraints.size() - kept.size(); dropped > 0)
      polytope_.notes.push_back(
          fmt::format("the {} metabolites marked as unconstrained are not balanced", dropped));
    polytope_.constraints = std::move(kept);
  }

  void read_plain() {
    // SuiteSparse's and SeDuMi's programs mean A x = b, and others keep further constraints in C or G.
    for (const std::string_view name : {"aux", "K", "C", "E", "G", "lo", "hi", "intcon", "vtype"})
      if (arrays_.contains(name))
        fail({name},
             "may change what A and b mean; save A x <= b as A and b, with any A_eq, b_eq, lb and ub");
    const Named a = find(inequalities);
    const Named a_eq = find(equalities);
    if (!a && !a_eq)
      source_.fail("there is no matrix named A, A_eq or S; name the arrays, as in np.savez(path, A=A, b=b)");
    polytope_.maximise = false;
    const std::size_t count = (a ? a : a_eq).array->columns;
    add_variables(count, find(lower_bounds), find(upper_bounds), find(costs), find({"names"}));
    if (const Named bounds = find({"bounds"})) {
      if (find(lower_bounds) || find(upper_bounds))
        fail(bounds, "and 'lb' or 'ub' both give bounds; keep one of them");
      const auto limits = ranges(bounds, count);
      for (std::size_t j = 0; j < count; ++j) {
        polytope_.variables[j].lower = limits[j][0];
        polytope_.variables[j].upper = limits[j][1];
      }
    }
    add_system(inequalities, inequality_sides, find(senses), Sense::at_most);
    add_system(equalities, equality_sides, {}, Sense::equal);
    note_unused();
  }

  void add_system(Names matrix_names, Names side_names, Named marks, Sense usual) {
    const Named matrix = find(matrix_names);
    if (const Named sides = find(side_names); sides && !matrix) require(matrix_names, sides);
    if (!matrix) return;
    const std::size_t first = add_rows(matrix, require(side_names, matrix), marks, usual, {});
    add_terms(matrix, first, matrix.array->rows, 0, polytope_.variables.size());
  }

  void note_unused() {
    constexpr std::size_t listed = 10;
    std::vector<std::string> names;
    for (const auto& [name, array] : arrays_)
      if (!used_.contains(name) && !holds({"osense", "osenseStr", "F"}, name) && names.size() < listed)
        names.push_back(shown(name));
    if (!names.empty())
      polytope_.notes.push_back(fmt::format("these arrays are not used: {}", fmt::join(names, ", ")));
  }

  void read_objective_sense(Named at, std::string_view word) {
    polytope_.maximise = is_one_of(word.substr(0, 3), {"max"});
    if (!polytope_.maximise && !is_one_of(word.substr(0, 3), {"min"}))
      fail(at, at.name == "osense" ? "must be -1 to maximise or 1 to minimise" : "must be max or min");
  }

  void settle_variables() {
    std::unordered_set<std::string_view> seen;
    for (Variable& variable : polytope_.variables) {
      if (!seen.insert(variable.name).second)
        source_.fail(fmt::format("two variables are named {}", shown(variable.name)));
      settle(variable, source_);
    }
  }

  const Arrays& arrays_;
  const Source& source_;
  Polytope polytope_;
  std::set<std::string_view> used_;
};

}  // namespace

bool Array::add(std::size_t row, std::size_t column, long double value) {
  const auto rounded = static_cast<double>(value);
  if (value != 0)
    entries.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), rounded});
  return rounded == value || std::isnan(rounded);
}

ItemReader item_reader(std::string_view type) {
  static const std::map<std::string_view, ItemReader> readers{
      {"f8", item<double>},        {"f4", item<float>},        {"b1", item<std::uint8_t>},
      {"i1", item<std::int8_t>},   {"i2", item<std::int16_t>}, {"i4", item<std::int32_t>},
      {"i8", item<std::int64_t>},  {"u1", item<std::uint8_t>}, {"u2", item<std::uint16_t>},
      {"u4", item<std::uint32_t>}, {"u8", item<std::uint64_t>}};
  return readers.contains(type) ? readers.at(type) : nullptr;
}

bool is_wanted(std::string_view name) {
  return std::ranges::any_of(std::array{inequalities, inequality_sides, equalities, equality_sides,
                                        lower_bounds, upper_bounds, senses, costs, others},
                             [&](Names names) { return holds(names, name); });
}

bool is_matrix_name(std::string_view name) {
  return name == "S" || holds(inequalities, name) || holds(equalities, name);
}

Polytope polytope_of(const Arrays& arrays, const Source& source) {
  return ArrayReader(arrays, source).read();
}

}  // namespace inandout::formats
