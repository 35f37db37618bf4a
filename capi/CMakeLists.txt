# Installs what `cargo build --release -p railod-capi` made, with a CMake package and a pkg-config file.
cmake_minimum_required(VERSION 3.16)
project(railod VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(RAILOD_BUILT "${PROJECT_SOURCE_DIR}/../target/release" CACHE PATH "The folder where cargo left the libraries")

set(shared "${CMAKE_SHARED_LIBRARY_PREFIX}railod_capi${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static "${CMAKE_STATIC_LIBRARY_PREFIX}railod_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
# What Rust's standard library needs beside the static one.
set(system_libraries pthread dl m)
if(WIN32)
  set(shared railod_capi.dll)
  set(shared_folder "${CMAKE_INSTALL_BINDIR}")
  set(system_libraries ntdll userenv ws2_32 dbghelp)
  set(import "${CMAKE_STATIC_LIBRARY_PREFIX}railod_capi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  install(FILES "${RAILOD_BUILT}/${import}" TYPE LIB)
endif()
if(NOT EXISTS "${RAILOD_BUILT}/${shared}")
  message(FATAL_ERROR "There is no ${RAILOD_BUILT}/${shared}. Run `cargo build --release -p railod-capi` first, or set RAILOD_BUILT.")
endif()

configure_package_config_file(cmake/railodConfig.cmake.in railodConfig.cmake
  INSTALL_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/railod"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
write_basic_package_version_file(railodConfigVersion.cmake COMPATIBILITY SameMinorVersion)

list(JOIN system_libraries " -l" system_flags)
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/railod.pc.in railod.pc @ONLY)

install(FILES include/railod.h TYPE INCLUDE)
install(FILES "${RAILOD_BUILT}/${static}" TYPE LIB)
install(PROGRAMS "${RAILOD_BUILT}/${shared}" DESTINATION "${shared_folder}")
install(FILES "${PROJECT_BINARY_DIR}/railod.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/railodConfig.cmake" "${PROJECT_BINARY_DIR}/railodConfigVersion.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/railod")
