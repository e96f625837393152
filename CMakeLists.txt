cmake_minimum_required(VERSION 3.25.2)
project(inandout VERSION 0.2.0 LANGUAGES CXX)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(kernels)
add_subdirectory(host)

if(INANDOUT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(INANDOUT_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/Install.cmake)
if(INANDOUT_TESTS)
  add_subdirectory(examples)
endif()
