# Cargo does the building. This file installs and packages what it builds, and gives
# Wavelift::Plugin to a project that uses FetchContent or add_subdirectory.

cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Wavelift VERSION ${version} LANGUAGES NONE
  DESCRIPTION "LLVM plugin that keeps AMDGPU private objects out of scratch")

find_program(WAVELIFT_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(WAVELIFT_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds wavelift")
set(WAVELIFT_LLVM_PREFIX "" CACHE PATH "The LLVM to build against (default: the HIP compiler's)")
option(WAVELIFT_LINK_LLVM "Link the plugin to the shared libLLVM, which hiprtc needs"
  "$ENV{WAVELIFT_LINK_LLVM}")

# The environment counts once, as CC does: a later build may run without it.
foreach(variable WAVELIFT_LLVM_PREFIX LLVM_SYS_221_PREFIX)
  if(NOT WAVELIFT_LLVM_PREFIX AND NOT "$ENV{${variable}}" STREQUAL "")
    set_property(CACHE WAVELIFT_LLVM_PREFIX PROPERTY VALUE "$ENV{${variable}}")
  endif()
endforeach()

include(cmake/WaveliftLlvm.cmake)
set(llvm_prefix "${WAVELIFT_LLVM_PREFIX}")
if(NOT llvm_prefix)
  wavelift_default_prefix(llvm_prefix)
endif()
wavelift_inspect_prefix(llvm "${llvm_prefix}")
message(STATUS "wavelift is built for LLVM ${llvm_major} in ${llvm_prefix}")

set(plugin "${WAVELIFT_CARGO_TARGET_DIR}/release/libwavelift.so")
set(command "${WAVELIFT_CARGO_TARGET_DIR}/release/wavelift")
set(check "${command}" check --plugin "${plugin}")
if(NOT PROJECT_IS_TOP_LEVEL)
  # The proof that counts is for the compiler that will load the plugin.
  wavelift_programs_of_project(programs)
  if(programs)
    list(APPEND check --clang "${programs}/clang")
  endif()
endif()

# cargo compiles again when a variable changes, so leave unset what only repeats its own default.
set(environment --unset=LLVM_SYS_221_PREFIX --unset=WAVELIFT_LLVM_PREFIX --unset=WAVELIFT_LINK_LLVM)
execute_process(COMMAND llvm-config-22 --prefix
  OUTPUT_VARIABLE usual_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(WAVELIFT_LLVM_PREFIX OR NOT llvm_prefix STREQUAL usual_prefix)
  list(APPEND environment "WAVELIFT_LLVM_PREFIX=${llvm_prefix}")
endif()
if(WAVELIFT_LINK_LLVM)
  list(APPEND environment WAVELIFT_LINK_LLVM=1)
endif()

# Always run: only cargo knows what is out of date.
add_custom_target(wavelift_build ALL
  COMMAND "${CMAKE_COMMAND}" -E env ${environment}
    "${WAVELIFT_CARGO}" build --release --locked --target-dir "${WAVELIFT_CARGO_TARGET_DIR}"
  COMMAND ${check}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/WaveliftInstall.cmake)
else()
  include(cmake/WaveliftPlugin.cmake)
  get_directory_property(user PARENT_DIRECTORY)
  wavelift_add_plugin_target("${plugin}" ${llvm_major} "${user}" "")
  add_dependencies(wavelift_identity wavelift_build)
endif()
