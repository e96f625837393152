# A project of its own, which uses an installed inandout. Each example checks its answer.
cmake_minimum_required(VERSION 3.25)
project(inandout_examples LANGUAGES CXX)

if(NOT TARGET inandout::inandout)
  find_package(inandout 0.1 REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER AND (PROJECT_IS_TOP_LEVEL OR INANDOUT_WITH_CUDA))
  enable_language(CUDA)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
endif()

enable_testing()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE inandout::inandout)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
