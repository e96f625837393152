#include "host/formats/mat_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "host/formats/text.hpp"
#include "inandout/error.hpp"

namespace inandout::formats {
namespace {

using Fields = std::vector<std::pair<std::string, matvar_t*>>;

/// libmatio often carries on after a fault, which it tells only to its log.
bool& has_complained() {
  static bool complained = false;
  return complained;
}

void log_fault(int level, const char* /*message*/) {
  if ((level & (MATIO_LOG_LEVEL_ERROR | (MATIO_LOG_LEVEL_CRITICAL))) != 0) has_complained() = true;
}

ItemReader reader_for(const matvar_t& variable) {
  static const std::map<matio_types, std::string_view> names{
      {MAT_T_DOUBLE, "f8"}, {MAT_T_SINGLE, "f4"}, {MAT_T_INT8, "i1"},  {MAT_T_INT16, "i2"},
      {MAT_T_INT32, "i4"},  {MAT_T_INT64, "i8"},  {MAT_T_UINT8, "u1"}, {MAT_T_UINT16, "u2"},
      {MAT_T_UINT32, "u4"}, {MAT_T_UINT64, "u8"}, {MAT_T_UTF8, "u1"},  {MAT_T_UTF16, "u2"},
      {MAT_T_UTF32, "u4"}};
  if (!names.contains(variable.data_type)) throw InputError("is of a type that is not read");
  return item_reader(names.at(variable.data_type));
}

void add_entry(Array& array, std::size_t row, std::size_t column, long double value) {
  if (!array.add(row, column, value))
    throw InputError("holds integers that the 53 bits of a double cannot; round them with double()");
}

void copy_sparse(const matvar_t& variable, Array& array) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  if (sparse.njc != array.columns + 1 || sparse.jc[array.columns] > std::min(sparse.nir, sparse.ndata) ||
      !std::ranges::is_sorted(std::span(sparse.jc, sparse.njc)))
    throw InputError("is damaged");
  if (sparse.jc[array.columns] == 0) return;
  const ItemReader value = reader_for(variable);
  std::vector<std::size_t> latest_column(array.rows, array.columns);
  for (std::size_t j = 0; j < array.columns; ++j)
    for (std::size_t k = sparse.jc[j]; k < sparse.jc[j + 1]; ++k) {
      if (sparse.ir[k] >= array.rows || std::exchange(latest_column[sparse.ir[k]], j) == j)
        throw InputError("is damaged");
      add_entry(array, sparse.ir[k], j, value(sparse.data, k));
    }
}

/// The rows of a character matrix, which is stored by columns.
std::vector<std::string> lines_of(const matvar_t& variable) {
  std::vector<std::string> lines(variable.dims[0]);
  if (lines.empty() || variable.data == nullptr || variable.data_size == 0) return lines;
  const ItemReader unit = reader_for(variable);
  const bool is_utf8 = variable.data_type == MAT_T_UTF8;
  std::size_t characters = 0;
  for (std::size_t k = 0; k < variable.nbytes / variable.data_size; ++k) {
    const auto code = static_cast<std::size_t>(unit(variable.data, k));
    if (!is_utf8 || (code & 0xC0) != 0x80 || k == 0) ++characters;
    std::string& line = lines[(characters - 1) % lines.size()];
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    is_utf8 ? line.push_back(static_cast<char>(code)) : append_utf8(line, is_surrogate ? '?' : code);
  }
  for (std::string& line : lines) line = std::string(trimmed(line.substr(0, line.find('\0'))));
  return lines;
}

std::string word_of(const matvar_t* cell) {
  if (cell == nullptr || cell->rank < 2 || cell->dims[0] == 0 || cell->dims[1] == 0) return {};
  if (cell->class_type != MAT_C_CHAR || cell->dims[0] != 1)
    throw InputError("must hold one piece of text in each cell");
  return lines_of(*cell)[0];
}

class MatFile {
 public:
  MatFile(const Matio& library, const std::string& path) : library_(library) {
    library.set_log("inandout", log_fault);
    file_ = library.open(path.c_str(), MAT_ACC_RDONLY);
    if (file_ == nullptr) throw InputError(damaged_mat_file);
  }

  Arrays read() {
    Fields variables;
    while (matvar_t* variable = library_.next_variable(file_)) {
      variables.emplace_back(variable->name != nullptr ? variable->name : "", variable);
      has_gaps_ = std::exchange(has_complained(), false) || has_gaps_;
    }
    ended_early_ = has_complained();
    Arrays arrays;
    for (const auto& [name, variable] : find_model(variables)) {
      Array& array = arrays[name];
      try {
        if (is_wanted(name)) copy(variable, array);
      } catch (const InputError& fault) {
        array.fault = fault.what();
      }
    }
    return arrays;
  }

 private:
  Fields fields_of(const matvar_t& variable) const {
    Fields fields;
    if (variable.class_type != MAT_C_STRUCT) return fields;
    char* const* names = library_.field_names(&variable);
    for (unsigned i = 0; i < library_.field_count(&variable); ++i)
      fields.emplace_back(names[i], library_.field(&variable, i, 0));
    return fields;
  }

  Fields find_model(const Fields& variables) const {
    const auto has_matrix = [](const Fields& fields) {
      return std::ranges::any_of(fields, [](const auto& field) { return is_matrix_name(field.first); });
    };
    std::vector<std::pair<std::string, Fields>> models;
    if (has_matrix(variables) && !ended_early_) models.emplace_back("its loose variables", variables);
    for (const auto& [name, variable] : variables) {
      Fields fields = fields_of(*variable);
      if (!has_matrix(fields)) continue;
      if (variable->rank != 2 || variable->dims[0] * variable->dims[1] != 1)
        throw InputError(fmt::format("{} is an array of models; save one alone", shown(name)));
      models.emplace_back(shown(name), std::move(fields));
    }
    if (models.size() > 1)
      throw InputError(fmt::format("the file holds several models, such as {} and {}; save one alone",
                                   models[0].first, models[1].first));
    if (models.empty())
      throw InputError(has_gaps_ || ended_early_
                           ? damaged_mat_file
                           : "there is no matrix named S, A or Aeq, alone or as the field of a struct");
    return models[0].second;
  }

  void copy(matvar_t* found, Array& array) const {
    if (found == nullptr || found->class_type == MAT_C_EMPTY) {
      if (has_gaps_) throw InputError("is damaged");
      return;
    }
    matvar_t& variable = *found;
    if (variable.class_type == MAT_C_STRUCT || variable.class_type == MAT_C_OBJECT ||
        variable.class_type >= MAT_C_FUNCTION)
      throw InputError("is not a plain array; save strings with cellstr(), and tables with table2array()");
    if (variable.isComplex != 0) throw InputError("is complex");
    if (variable.rank != 2) throw InputError("has more than two dimensions");
    array.rows = variable.dims[0];
    array.columns = variable.dims[1];
    if (array.rows == 0 || array.columns == 0) return;
    const bool is_sparse = variable.class_type == MAT_C_SPARSE;
    if (std::max(array.rows, array.columns) > max_constraints ||
        (!is_sparse && array.rows * array.columns > max_array_entries))
      throw InputError(fmt::format("is {} by {}, which is more than the limit", array.rows, array.columns));

    has_complained() = false;
    if (library_.read_data(file_, &variable) != 0 || has_complained() || variable.data == nullptr)
      throw InputError("is damaged");
    if (is_sparse) {
      copy_sparse(variable, array);
    } else if (variable.class_type == MAT_C_CHAR) {
      array.words = lines_of(variable);
    } else if (variable.class_type == MAT_C_CELL) {
      for (const matvar_t* cell :
           std::span(static_cast<matvar_t**>(variable.data), array.rows * array.columns))
        array.words.push_back(word_of(cell));
    } else {
      const ItemReader value = reader_for(variable);
      for (std::size_t k = 0; k < array.rows * array.columns; ++k)
        add_entry(array, k % array.rows, k / array.rows, value(variable.data, k));
    }
  }

  const Matio& library_;
  mat_t* file_;
  bool has_gaps_ = false;     ///< some field could not be read, and may look empty
  bool ended_early_ = false;  ///< variables may be missing from the list
};

}  // namespace

Arrays load_mat_arrays(const Matio& library, const std::string& path) {
  return MatFile(library, path).read();
}

}  // namespace inandout::formats
