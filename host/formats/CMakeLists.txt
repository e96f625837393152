find_package(Threads REQUIRED)

inandout_library(formats
  SOURCES
    arrays.cpp atomic_file.cpp bytes.cpp child.cpp cobra_json.cpp csv.cpp csv_sink.cpp csv_table.cpp
    exact_rows.cpp file_lock.cpp ine.cpp layout.cpp linear_program.cpp lp.cpp lp_tokens.cpp mat.cpp mat_arrays.cpp
    matio_library.cpp mps.cpp mps_fields.cpp network.cpp npy_sink.cpp npz.cpp number.cpp number_cells.cpp
    open_sink.cpp read.cpp records.cpp sbml.cpp sbml_boundary.cpp sbml_text.cpp scratch_files.cpp
    source.cpp unpack.cpp
  USES inandout_common)
target_link_libraries(inandout_formats
  PRIVATE inandout::sbml LibArchive::LibArchive nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB
    ${CMAKE_DL_LIBS})

# libmatio is loaded on first use, not linked.
target_include_directories(inandout_formats SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
set_source_files_properties(matio_library.cpp PROPERTIES COMPILE_DEFINITIONS "INANDOUT_MATIO=\"${MATIO_RUNTIME}\"")
