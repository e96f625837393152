find_package(GTest REQUIRED)
include(GoogleTest)

# inandout_test(NAME SOURCES file... USES target... [LABEL label]) adds the test program NAME_test.
function(inandout_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;USES")
  if(NOT arg_LABEL)
    set(arg_LABEL cpu)
  endif()
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main ${arg_USES})
  # Tests only drive the library, and compile much faster unoptimised.
  target_compile_options(${name}_test PRIVATE -O1)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS ${arg_LABEL})
endfunction()

add_subdirectory(formats)
add_subdirectory(prepare)
