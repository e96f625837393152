# Chooses the GPU architectures, unless CMAKE_CUDA_ARCHITECTURES or CUDAARCHS already has.
option(INANDOUT_ALL_GPUS "Compile for compute capabilities 7.5 to 12.0, not just for this machine" OFF)

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR NOT "$ENV{CUDAARCHS}" STREQUAL "")
  return()
endif()

if(INANDOUT_ALL_GPUS)
  # Code for x.0 also runs on x.y, and the driver compiles the PTX of 9.0 for any later family.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 100-real 120-real)
  return()
endif()

# The oldest card here; without one, an H100.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
list(TRANSFORM cards REPLACE "\\." "")
list(SORT cards COMPARE NATURAL)
if(failed OR NOT cards)
  set(cards 90)
endif()
list(GET cards 0 oldest)
if(oldest LESS 75)
  set(oldest 75)  # CUDA 13 supports nothing older
endif()
set(CMAKE_CUDA_ARCHITECTURES ${oldest})
