find_package(CLI11 REQUIRED)
find_package(Crc32c REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

# The package files of these two are absent or broken on common distributions.
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas REQUIRED)
add_library(inandout::openblas INTERFACE IMPORTED)
target_link_libraries(inandout::openblas INTERFACE ${OPENBLAS_LIBRARY})
target_include_directories(inandout::openblas INTERFACE ${OPENBLAS_INCLUDE_DIR})

# Eigen runs over BLAS, on our threads alone. Its namespace is renamed, so that the linker cannot mix our copies of
# its templates with those of a program that configures Eigen differently.
add_library(inandout::eigen INTERFACE IMPORTED)
target_link_libraries(inandout::eigen INTERFACE Eigen3::Eigen inandout::openblas)
target_compile_definitions(inandout::eigen INTERFACE EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE Eigen=InandoutEigen)

find_library(SBML_LIBRARY sbml REQUIRED)
find_path(SBML_INCLUDE_DIR sbml/SBMLTypes.h REQUIRED)
add_library(inandout::sbml INTERFACE IMPORTED)
target_link_libraries(inandout::sbml INTERFACE ${SBML_LIBRARY})
target_include_directories(inandout::sbml INTERFACE ${SBML_INCLUDE_DIR})

find_library(MATIO_LIBRARY matio REQUIRED)
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
# The file to load at run time, such as libmatio.so.14: its name fixes the layout of the structs.
file(REAL_PATH ${MATIO_LIBRARY} MATIO_RUNTIME)
string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" MATIO_RUNTIME ${MATIO_RUNTIME})
