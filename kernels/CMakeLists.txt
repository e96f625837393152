inandout_library(parallel SOURCES cpu/parallel.cpp USES TBB::tbb)

inandout_library(kernels SOURCES batch.cpp tables.cpp cpu/batch.cpp cpu/kernels.cpp USES inandout_parallel hwy::hwy)
set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-stack-protector")

if(INANDOUT_WITH_CUDA)
  target_sources(inandout_kernels PRIVATE
    cuda/batch.cu cuda/chord_walker.cu cuda/flight_walker.cu cuda/map_back.cu cuda/memory.cu
    cuda/register_walker.cu
    cuda/tile_walker.cu)
  # A spill is an error: the kernels are sized to keep their state in registers.
  target_compile_options(inandout_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;--expt-relaxed-constexpr;-Xptxas=--warn-on-spills,--warning-as-error>")
else()
  target_sources(inandout_kernels PRIVATE cuda/absent.cpp)
endif()
