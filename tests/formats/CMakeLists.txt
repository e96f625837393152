inandout_test(formats
  SOURCES
    atomic_file_test.cpp csv_test.cpp ine_test.cpp linear_program_test.cpp mat_test.cpp metabolic_test.cpp
    mutation_test.cpp read_test.cpp sink_test.cpp stop_test.cpp support.cpp
  USES inandout_formats ZLIB::ZLIB ${MATIO_LIBRARY})
target_include_directories(formats_test SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
