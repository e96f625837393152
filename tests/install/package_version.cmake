# Asks the package's version file what find_package(inandout 0.1) would.
set(PACKAGE_FIND_VERSION 0.1)
set(PACKAGE_FIND_VERSION_MAJOR 0)
set(PACKAGE_FIND_VERSION_MINOR 1)
include(${VERSION_FILE})
if(NOT PACKAGE_VERSION_COMPATIBLE)
  message(FATAL_ERROR "find_package(inandout 0.1) would refuse version ${PACKAGE_VERSION}")
endif()
