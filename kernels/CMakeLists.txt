inandout_library(parallel SOURCES cpu/parallel.cpp USES TBB::tbb)
if(INANDOUT_SANITIZERS MATCHES thread)
  set_source_files_properties(cpu/parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS INANDOUT_THREAD_SANITIZER)
endif()

inandout_library(kernels
  SOURCES
    batch.cpp card.cpp launch_policy.cpp split_batch.cpp tables.cpp
    cpu/banded_rows.cpp cpu/batch.cpp cpu/ceilings.cpp cpu/certified.cpp cpu/double_kernels.cpp cpu/kernels.cpp
    cpu/map_back.cpp
  USES inandout_parallel hwy::hwy)
set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-stack-protector")
set_source_files_properties(cpu/double_kernels.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-stack-protector")
if(INANDOUT_SANITIZERS)
  # Packs must stay in registers, or the tests take hours. Checks that take their addresses would prevent that.
  set_property(SOURCE cpu/kernels.cpp cpu/double_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS
    -O3 -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,bounds,object-size,pointer-overflow,vptr)
endif()

if(INANDOUT_WITH_CUDA)
  target_sources(inandout_kernels PRIVATE
    cuda/batch.cu cuda/ceilings.cu cuda/certified.cu cuda/chord_walker.cu cuda/trajectory_walker.cu cuda/gpus.cu
    cuda/map_back.cu cuda/memory.cu cuda/norm_set.cu cuda/pinning.cu cuda/register_walker.cu cuda/reweigh.cu
    cuda/tile_walker.cu cuda/wave_walker.cu)
  target_compile_options(inandout_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;--expt-relaxed-constexpr;-Xptxas=--warn-on-spills>")
  if(INANDOUT_STRICT)
    target_compile_options(inandout_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warning-as-error>")
  endif()
else()
  target_sources(inandout_kernels PRIVATE cuda/absent.cpp)
endif()
