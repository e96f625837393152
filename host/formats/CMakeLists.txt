find_package(Threads REQUIRED)

inandout_library(formats
  SOURCES
    atomic_file.cpp bytes.cpp cobra_json.cpp csv.cpp csv_sink.cpp exact_rows.cpp ine.cpp linear_program.cpp lp.cpp
    lp_tokens.cpp mps.cpp mps_fields.cpp network.cpp npy_sink.cpp number.cpp number_cells.cpp open_sink.cpp read.cpp
    records.cpp sbml.cpp sbml_boundary.cpp sbml_text.cpp sheet.cpp source.cpp unpack.cpp
  USES inandout_common)
target_link_libraries(inandout_formats
  PRIVATE inandout::sbml LibArchive::LibArchive nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
