# What `cmake --install` gives: the command, libinandout with its headers, and find_package(inandout).
# The component `python` is what a wheel holds instead.
include(CMakePackageConfigHelpers)

# The toolchain of ./run is private to a checkout, so an install takes copies of its libraries.
set(toolchain ${PROJECT_SOURCE_DIR}/.pixi/envs/default)
cmake_path(IS_PREFIX toolchain ${SBML_LIBRARY} in_toolchain)
if(NOT in_toolchain)
  set(toolchain "")
endif()
set(INANDOUT_BUNDLE_FROM "${toolchain}" CACHE PATH "Copy the libraries used from this conda prefix into an install")

# inandout_bundle(FOLDER FILES installed_file... OPTIONS install_option...) takes paths under the prefix.
function(inandout_bundle folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;OPTIONS")
  if(INANDOUT_BUNDLE_FROM)
    list(JOIN arg_FILES "\" \"" files)
    install(CODE "execute_process(
      COMMAND \"${PROJECT_SOURCE_DIR}/tools/bundle-libraries\" \"${INANDOUT_BUNDLE_FROM}\" \"${folder}\"
        \"${MATIO_RUNTIME}\" \"${files}\"
      WORKING_DIRECTORY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)" ${arg_OPTIONS})
  endif()
endfunction()

# One shared library holds the objects of all the static ones.
get_property(parts GLOBAL PROPERTY INANDOUT_LIBRARIES)
list(REMOVE_ITEM parts inandout_bench)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(inandout_shared SHARED ${objects})
add_library(inandout::inandout ALIAS inandout_shared)
target_link_libraries(inandout_shared PRIVATE ${parts})
target_link_options(inandout_shared PRIVATE LINKER:--exclude-libs,ALL)
if(INANDOUT_SANITIZERS)
  # A sanitizer's runtime must be loaded first, so programs link it themselves.
  target_link_options(inandout_shared INTERFACE -fsanitize=${INANDOUT_SANITIZERS})
endif()
target_compile_features(inandout_shared INTERFACE cxx_std_20)
# The standard is a flag here because Debian 12's CMake does not know that nvcc has C++20.
target_compile_options(inandout_shared INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20;--expt-relaxed-constexpr>")
# Users compile the kernels with their own oracles. Those headers keep their "kernels/..." paths.
set(internal ${CMAKE_INSTALL_INCLUDEDIR}/inandout/internal)
target_include_directories(inandout_shared INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR};${internal}>")
set_target_properties(inandout_shared PROPERTIES
  OUTPUT_NAME inandout EXPORT_NAME inandout LINKER_LANGUAGE CXX SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(inandout_shared inandout_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS inandout_cli)
install(TARGETS inandout_shared EXPORT inandout)
install(DIRECTORY include/inandout TYPE INCLUDE)
install(DIRECTORY kernels DESTINATION ${internal} FILES_MATCHING PATTERN *.hpp PATTERN *.cuh)
install(FILES LICENSE TYPE DOC)
inandout_bundle(${CMAKE_INSTALL_LIBDIR}/inandout
  FILES ${CMAKE_INSTALL_BINDIR}/inandout ${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:inandout_shared>)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/inandout)
write_basic_package_version_file(inandoutConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT inandout NAMESPACE inandout:: FILE inandoutConfig.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/inandoutConfigVersion.cmake DESTINATION ${package})

if(INANDOUT_PYTHON)
  set(wheel_only COMPONENT python EXCLUDE_FROM_ALL)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION inandout ${wheel_only})
  install(TARGETS inandout_cli DESTINATION inandout/bin ${wheel_only})
  install(FILES python/_inandout_command.py DESTINATION . ${wheel_only})
  inandout_bundle(inandout/lib FILES inandout/$<TARGET_FILE_NAME:_core> inandout/bin/inandout OPTIONS ${wheel_only})
endif()
