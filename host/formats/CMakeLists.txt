find_package(Threads REQUIRED)

inandout_library(formats
  SOURCES
    atomic_file.cpp csv_sink.cpp ine.cpp npy_sink.cpp number.cpp open_sink.cpp read.cpp records.cpp
    sheet.cpp source.cpp
  USES inandout_common Threads::Threads ZLIB::ZLIB)
