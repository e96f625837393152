inandout_library(common SOURCES common/polytope.cpp common/watch.cpp USES inandout_parallel fmt::fmt)
add_subdirectory(formats)
add_subdirectory(prepare)
