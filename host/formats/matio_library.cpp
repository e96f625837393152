#include "host/formats/matio_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "inandout/error.hpp"

namespace inandout::formats {
namespace {

void* open_library() {
  // An install that carries its own libraries renames them; see tools/bundle-libraries.
  const std::string name = std::filesystem::path(INANDOUT_MATIO).filename();
  const std::string bundled = std::string(name).insert(name.find(".so"), "-inandout");
  for (const std::string& candidate : {bundled, name, std::string(INANDOUT_MATIO)})
    if (void* library = ::dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  throw Error(fmt::format("reading a .mat file needs the library {}, which cannot be loaded", name));
}

template <class Function>
void bind(Function& function, void* library, const char* name) {
  function = reinterpret_cast<Function>(::dlsym(library, name));
  if (function == nullptr) throw Error(fmt::format("libmatio lacks the function {}", name));
}

}  // namespace

Matio::Matio() {
  static void* const library = open_library();
  bind(set_log, library, "Mat_LogInitFunc");
  bind(open, library, "Mat_Open");
  bind(next_variable, library, "Mat_VarReadNextInfo");
  bind(read_data, library, "Mat_VarReadDataAll");
  bind(field_count, library, "Mat_VarGetNumberOfFields");
  bind(field_names, library, "Mat_VarGetStructFieldnames");
  bind(field, library, "Mat_VarGetStructFieldByIndex");
}

}  // namespace inandout::formats
