# Cargo does the building. This file installs and packages what it builds, and gives
# Wavelift::Plugin to a project that uses FetchContent or add_subdirectory.

cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Wavelift VERSION ${version} LANGUAGES NONE
  DESCRIPTION "LLVM 22 plugin that keeps AMDGPU private objects out of scratch")

find_program(WAVELIFT_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(WAVELIFT_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds wavelift")
set(WAVELIFT_LLVM_PREFIX "$ENV{LLVM_SYS_221_PREFIX}" CACHE PATH
  "The LLVM 22 to build against (default: that of llvm-config-22)")

set(plugin "${WAVELIFT_CARGO_TARGET_DIR}/release/libwavelift.so")
set(command "${WAVELIFT_CARGO_TARGET_DIR}/release/wavelift")
if(WAVELIFT_LLVM_PREFIX)
  set(llvm "LLVM_SYS_221_PREFIX=${WAVELIFT_LLVM_PREFIX}")
else()
  set(llvm --unset=LLVM_SYS_221_PREFIX)
endif()

# Always run: only cargo knows what is out of date.
add_custom_target(wavelift_build ALL
  COMMAND "${CMAKE_COMMAND}" -E env "${llvm}"
    "${WAVELIFT_CARGO}" build --release --locked --target-dir "${WAVELIFT_CARGO_TARGET_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/WaveliftPlugin.cmake)
  get_directory_property(user PARENT_DIRECTORY)
  wavelift_add_plugin_target("${plugin}" "${user}")
  add_dependencies(wavelift_identity wavelift_build)
  return()
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(WaveliftConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

# The command and WaveliftConfig.cmake find the plugin by these relative paths.
install(PROGRAMS "${command}" DESTINATION bin)
install(FILES "${plugin}" DESTINATION lib/wavelift)
install(DIRECTORY cmake/ DESTINATION lib/cmake/Wavelift)
install(FILES "${PROJECT_BINARY_DIR}/WaveliftConfigVersion.cmake" DESTINATION lib/cmake/Wavelift)
install(FILES LICENSE README.md DESTINATION share/doc/wavelift)
install(DIRECTORY docs examples DESTINATION share/doc/wavelift)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME wavelift-llvm22)
set(CPACK_PACKAGE_CONTACT "The wavelift project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A pass plugin for clang, opt and lld, a command that compares kernels compiled
with and without it, and a CMake package.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(NOT WAVELIFT_LLVM_PREFIX)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22")
endif()
include(CPack)
