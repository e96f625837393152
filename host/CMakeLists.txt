inandout_library(common
  SOURCES common/labels.cpp common/options.cpp common/polytope.cpp common/progress.cpp
  USES inandout_parallel fmt::fmt)
add_subdirectory(formats)
add_subdirectory(prepare)

inandout_library(engine
  SOURCES
    anneal/family.cpp anneal/first_stage.cpp anneal/increments.cpp anneal/pilot.cpp anneal/volume.cpp
    certify/certify.cpp certify/chains.cpp certify/describe.cpp certify/evidence.cpp certify/machine.cpp
    certify/plan.cpp certify/radii.cpp
    diagnostics/canonical_pairs.cpp diagnostics/estimators.cpp diagnostics/features.cpp diagnostics/judge.cpp
    diagnostics/slow_directions.cpp diagnostics/trace.cpp
    oracle/intersection.cpp oracle/mapped_oracle.cpp oracle/oracle.cpp
    oracle/probe_potential.cpp oracle/probe_set.cpp oracle/rounding.cpp oracle/sandwich.cpp
    plan/aligned_frame.cpp plan/placement.cpp plan/planner.cpp plan/slack_frame.cpp plan/slow_functions.cpp
    run/devices.cpp run/remote_batch.cpp run/rows.cpp run/run_state.cpp run/split_batch.cpp
    sample/monitor.cpp sample/row_stream.cpp sample/sampler.cpp sample/warm_up.cpp sample/window.cpp
  USES inandout_formats inandout_prepare inandout_kernels hwy::hwy_contrib)
target_compile_options(inandout_engine PRIVATE -fopenmp-simd)

inandout_library(long_runs
  SOURCES
    run/body_run.cpp run/checkpoint_folder.cpp run/checksums.cpp run/identity.cpp run/loading.cpp
    run/sample_to_file.cpp run/volume_folder.cpp run/volumes.cpp
  USES inandout_engine Crc32c::crc32c nlohmann_json::nlohmann_json)

inandout_library(bench SOURCES bench/joint_law.cpp bench/known_body.cpp bench/suite.cpp USES inandout_engine)

add_library(inandout_commands OBJECT
  cli/bench_command.cpp cli/body_commands.cpp cli/console.cpp cli/main.cpp cli/sample_command.cpp
  cli/stated_target.cpp cli/volume_command.cpp cli/watchdog.cpp)
target_link_libraries(inandout_commands PUBLIC inandout_bench inandout_long_runs CLI11::CLI11)
target_compile_definitions(inandout_commands PRIVATE INANDOUT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising the option parser takes longer than building the kernels.
target_compile_options(inandout_commands PUBLIC -O1)

add_executable(inandout_cli cli/ranks_absent.cpp)
target_link_libraries(inandout_cli PRIVATE inandout_commands)
set_target_properties(inandout_cli PROPERTIES OUTPUT_NAME inandout RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(INANDOUT_MPI "Also build the command for mpirun, as mpi/inandout" OFF)
if(INANDOUT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(inandout_mpi cli/ranks_mpi.cpp)
  target_link_libraries(inandout_mpi PRIVATE inandout_commands MPI::MPI_CXX)
  set_target_properties(inandout_mpi PROPERTIES OUTPUT_NAME inandout RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mpi)
endif()
