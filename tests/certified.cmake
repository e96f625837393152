inandout_test(certify SOURCES certify/plan_test.cpp USES inandout_bench)

add_library(certified_tests OBJECT certify/kernels_test.cpp)
target_link_libraries(certified_tests PUBLIC inandout_bench GTest::gtest)
target_compile_options(certified_tests PRIVATE -O1)
target_link_libraries(cpu_test PRIVATE certified_tests)
if(INANDOUT_WITH_CUDA)
  target_link_libraries(cuda_test PRIVATE certified_tests)
endif()
