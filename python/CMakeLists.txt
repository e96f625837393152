find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# Debian's pyconfig.h lies under /usr/include, where a compiler with its own sysroot does not look.
if(Python_INCLUDE_DIRS MATCHES "^/usr/include/")
  string(APPEND CMAKE_CXX_FLAGS " -idirafter /usr/include")
endif()

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN inandout
  bindings/job.cpp bindings/module.cpp bindings/options.cpp bindings/polytope.cpp bindings/sampler.cpp
  bindings/judge.cpp bindings/long_runs.cpp bindings/oracle.cpp)
target_link_libraries(_core PRIVATE inandout_bench inandout_long_runs)
target_compile_definitions(_core PRIVATE INANDOUT_VERSION="${PROJECT_VERSION}")
# Nothing of the library or the CUDA runtime may clash with another extension's copy.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

# Links make this folder importable, for PYTHONPATH, and keep it current while the sources are edited.
set(package ${CMAKE_CURRENT_BINARY_DIR}/inandout)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/inandout ${package}/bin/inandout SYMBOLIC)
file(GLOB sources CONFIGURE_DEPENDS inandout/*.py)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

# For mypy, which checks that folder.
nanobind_add_stub(_core_stub MODULE inandout._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _core)
set_target_properties(_core_stub PROPERTIES EXCLUDE_FROM_ALL ON)

function(inandout_python_test name label selection)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${selection} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endfunction()

if(INANDOUT_TESTS)
  inandout_python_test(python python --ignore=tests/python/test_gpu.py)
  inandout_python_test(python_gpu gpu tests/python/test_gpu.py)
  set_tests_properties(python_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
endif()
