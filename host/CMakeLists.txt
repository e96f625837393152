inandout_library(common SOURCES common/polytope.cpp common/watch.cpp USES inandout_parallel fmt::fmt)
add_subdirectory(formats)
add_subdirectory(prepare)

inandout_library(engine
  SOURCES
    anneal/cooling.cpp anneal/family.cpp anneal/first_stage.cpp anneal/pilot.cpp anneal/volume.cpp
    sample/diagnostics.cpp sample/features.cpp sample/monitor.cpp sample/sampler.cpp sample/setup.cpp
    sample/trace.cpp sample/tuning.cpp sample/warm_up.cpp sample/window.cpp
  USES inandout_formats inandout_prepare inandout_kernels hwy::hwy_contrib)
target_compile_options(inandout_engine PRIVATE -fopenmp-simd)

inandout_library(bench SOURCES bench/known_body.cpp bench/suite.cpp USES inandout_engine)

add_executable(inandout_cli
  cli/arguments.cpp cli/bench_command.cpp cli/body_commands.cpp cli/console.cpp cli/main.cpp cli/sample_command.cpp
  cli/volume_command.cpp)
target_link_libraries(inandout_cli PRIVATE inandout_bench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(inandout_cli PRIVATE INANDOUT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising the option parser takes longer than building the kernels.
target_compile_options(inandout_cli PRIVATE -O1)
set_target_properties(inandout_cli PROPERTIES OUTPUT_NAME inandout RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(certified.cmake OPTIONAL)
