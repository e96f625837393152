inandout_library(parallel SOURCES parallel.cpp USES TBB::tbb)
if(INANDOUT_SANITIZERS MATCHES thread)
  set_source_files_properties(parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS INANDOUT_THREAD_SANITIZER)
endif()

# The folder of a walk or of a kind of body needs no line here.
file(GLOB part_sources CONFIGURE_DEPENDS bodies/*/*.cpp walks/*/*.cpp)
file(GLOB part_cuda_sources CONFIGURE_DEPENDS bodies/*/*.cu walks/*/*.cu)
file(GLOB vector_sources CONFIGURE_DEPENDS cpu/primitives.cpp walks/*/*cpu.cpp)

inandout_library(kernels
  SOURCES
    batch.cpp card.cpp launch_policy.cpp point_map.cpp sweep.cpp tables.cpp
    cpu/batch.cpp cpu/ceilings.cpp cpu/primitives.cpp cpu/map_back.cpp ${part_sources}
  USES inandout_parallel hwy::hwy)
target_compile_options(inandout_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Werror=missing-field-initializers>")
set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-stack-protector")
set_property(SOURCE walks/certified/cpu.cpp APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
if(INANDOUT_SANITIZERS)
  # Packs must stay in registers, or the tests take hours. Checks that take their addresses would prevent that.
  set_property(SOURCE ${vector_sources} APPEND PROPERTY COMPILE_OPTIONS
    -O3 -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,bounds,object-size,pointer-overflow,vptr)
endif()

if(INANDOUT_WITH_CUDA)
  target_sources(inandout_kernels PRIVATE
    cuda/batch.cu cuda/ceilings.cu cuda/gpus.cu cuda/map_back.cu cuda/memory.cu cuda/reweigh.cu
    cuda/wave_walker.cu ${part_cuda_sources})
  target_compile_definitions(inandout_kernels PRIVATE INANDOUT_WITH_CUDA)
  target_compile_options(inandout_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;--expt-relaxed-constexpr;-Xptxas=--warn-on-spills>")
  if(INANDOUT_STRICT)
    target_compile_options(inandout_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warning-as-error>")
  endif()
else()
  target_sources(inandout_kernels PRIVATE cuda/absent.cpp)
endif()
