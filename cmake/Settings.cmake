# Options, and the compiler settings that every target shares.
include(CheckLanguage)
include(GNUInstallDirs)

option(INANDOUT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(INANDOUT_PYTHON "Build the Python package, which needs nanobind" OFF)
option(INANDOUT_STRICT "Fail where a kernel spills registers" "$ENV{INANDOUT_STRICT}")
set(INANDOUT_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for when nvcc is found")
set(INANDOUT_SANITIZERS "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(INANDOUT_CUDA STREQUAL "AUTO")
  check_language(CUDA)
  set(INANDOUT_WITH_CUDA ${CMAKE_CUDA_COMPILER})
else()
  set(INANDOUT_WITH_CUDA ${INANDOUT_CUDA})
endif()
if(INANDOUT_WITH_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, and compilers known by version, every build folder and checkout shares its objects.
  # The locale is left out of the key, as pip's Python sets one where the shell has none.
  set(launcher env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=locale)
  set(compiler CCACHE_COMPILERCHECK=string:${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher} ${compiler} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${launcher} ${compiler}-${CMAKE_CUDA_COMPILER_VERSION} ${CCACHE})
endif()

add_library(inandout_settings INTERFACE)
target_include_directories(inandout_settings INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/include>")
target_compile_options(inandout_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror=switch;-fno-math-errno>")
if(INANDOUT_SANITIZERS)
  target_compile_options(inandout_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${INANDOUT_SANITIZERS};-fno-sanitize-recover=all;-g1>")
  target_link_options(inandout_settings INTERFACE -fsanitize=${INANDOUT_SANITIZERS})
endif()

# inandout_library(NAME SOURCES file... USES target...) adds the static library inandout_NAME.
function(inandout_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(inandout_${name} STATIC ${arg_SOURCES})
  target_link_libraries(inandout_${name} PUBLIC inandout_settings ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY INANDOUT_LIBRARIES inandout_${name})
endfunction()
