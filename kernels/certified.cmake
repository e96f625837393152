# Certified chains and membership oracles.
target_sources(inandout_kernels PRIVATE cpu/certified.cpp cpu/double_kernels.cpp)
set_source_files_properties(cpu/double_kernels.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-stack-protector")
if(INANDOUT_WITH_CUDA)
  target_sources(inandout_kernels PRIVATE cuda/certified.cu cuda/norm_set.cu)
else()
  target_sources(inandout_kernels PRIVATE cuda/certified_absent.cpp)
endif()
