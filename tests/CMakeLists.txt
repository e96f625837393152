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
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS ${arg_LABEL})
endfunction()

add_subdirectory(formats)
add_subdirectory(install)
add_subdirectory(prepare)

inandout_test(engine
  SOURCES anneal/calibration_test.cpp anneal/volume_test.cpp diagnostics/diagnostics_test.cpp plan/slack_frame_test.cpp
    walks/new_body_test.cpp plan/tuning_test.cpp run/run_state_test.cpp sample/joint_law_test.cpp sample/row_stream_test.cpp sample/sampler_test.cpp
    diagnostics/slow_directions_test.cpp cli/cli_test.cpp cli/resume_test.cpp
  USES inandout_bench nlohmann_json::nlohmann_json)
target_compile_definitions(engine_test PRIVATE INANDOUT_PROGRAM="$<TARGET_FILE:inandout_cli>")
add_dependencies(engine_test inandout_cli)

inandout_test(long_runs SOURCES run/long_runs_test.cpp run/options_test.cpp USES inandout_long_runs)

inandout_test(certify
  SOURCES certify/machine_test.cpp certify/plan_test.cpp certify/sampler_test.cpp
    oracle/assumptions_test.cpp oracle/oracle_test.cpp
  USES inandout_bench)

# The walk that docs/architecture.md adds, built as the library builds its own.
add_library(new_walk STATIC walks/crank_nicolson/walk.cpp walks/crank_nicolson/cpu.cpp
  $<$<BOOL:${INANDOUT_WITH_CUDA}>:walks/crank_nicolson/cuda.cu>)
target_link_libraries(new_walk PUBLIC inandout_kernels)
target_compile_options(new_walk PRIVATE $<TARGET_PROPERTY:inandout_kernels,COMPILE_OPTIONS>)
target_compile_definitions(new_walk PRIVATE $<TARGET_PROPERTY:inandout_kernels,COMPILE_DEFINITIONS>)

# The kernels' tests are compiled once, and run on each back end.
add_library(kernel_tests OBJECT
  kernels/screening_test.cpp
  kernels/points_test.cpp kernels/walks_test.cpp certify/kernels_test.cpp oracle/kernels_test.cpp
  plan/planner_test.cpp sample/sparse_law_test.cpp walks/new_walk_test.cpp)
target_link_libraries(kernel_tests PUBLIC new_walk inandout_bench GTest::gmock)
target_compile_options(kernel_tests PRIVATE -O1)
inandout_test(cpu SOURCES kernels/cpu_test.cpp kernels/launch_policy_test.cpp oracle/functors.cpp USES kernel_tests)

if(INANDOUT_WITH_CUDA)
  # The same functors, compiled as a user would compile them for a GPU.
  configure_file(oracle/functors.cpp functors.cu COPYONLY)
  add_library(gpu_functors OBJECT ${CMAKE_CURRENT_BINARY_DIR}/functors.cu)
  target_link_libraries(gpu_functors PUBLIC inandout_settings)
  target_compile_options(gpu_functors PRIVATE --expt-relaxed-constexpr -Xptxas=--warn-on-spills)
  inandout_test(cuda
    SOURCES kernels/cuda_test.cpp kernels/faults_test.cpp certify/gpus_test.cpp
    USES kernel_tests gpu_functors nlohmann_json::nlohmann_json
    LABEL gpu)
  target_compile_definitions(cuda_test PRIVATE INANDOUT_PROGRAM="$<TARGET_FILE:inandout_cli>")
  add_dependencies(cuda_test inandout_cli)
  target_include_directories(cuda_test SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()

if(INANDOUT_MPI)
  add_test(NAME ranks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ranks/check ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:inandout_mpi>)
  set_tests_properties(ranks PROPERTIES LABELS mpi TIMEOUT 300)
endif()
