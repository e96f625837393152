inandout_library(parallel SOURCES cpu/parallel.cpp USES TBB::tbb)
