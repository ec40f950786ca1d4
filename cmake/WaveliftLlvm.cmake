# Names builds of LLVM: a compiler's, a plugin's, and the one to build against.

cmake_policy(VERSION 3.21...3.31)

# Sets `result` to the directory of the clang that the command in ARGN runs, or to "". Asking sees
# through links and wrappers such as amdclang++.
function(wavelift_programs_of result)
  execute_process(COMMAND ${ARGN} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(programs "")
  if(banner MATCHES "InstalledDir: ([^\n]+)")
    file(REAL_PATH "${CMAKE_MATCH_1}" programs)
  endif()
  set(${result} "${programs}" PARENT_SCOPE)
endfunction()

# The same for a language's compiler, which may follow a launcher as in CXX="ccache clang++".
function(wavelift_programs_of_language result language)
  separate_arguments(arguments UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
  wavelift_programs_of(programs "${CMAKE_${language}_COMPILER}" ${arguments})
  set(${result} "${programs}" PARENT_SCOPE)
endfunction()

# The same for the compiler of the project's device code.
function(wavelift_programs_of_project result)
  set(programs "")
  foreach(language HIP CXX C)
    if(programs)
      break()
    elseif(CMAKE_${language}_COMPILER)
      wavelift_programs_of_language(programs ${language})
    elseif(language STREQUAL "HIP" AND NOT "$ENV{HIPCXX}" STREQUAL "")
      wavelift_programs_of(programs "$ENV{HIPCXX}")
    endif()
  endforeach()
  set(${result} "${programs}" PARENT_SCOPE)
endfunction()

# Sets `name`_major and `name`_programs from the line that the plugin's build leaves in it.
function(wavelift_built_for name plugin)
  set(pattern "wavelift-built-for: LLVM ([0-9]+)[^ ]* at (.+)")
  file(STRINGS "${plugin}" line REGEX "${pattern}" LIMIT_COUNT 1 ENCODING UTF-8)
  set(${name}_major "" PARENT_SCOPE)
  set(${name}_programs "" PARENT_SCOPE)
  if(line MATCHES "${pattern}")
    set(${name}_major "${CMAKE_MATCH_1}" PARENT_SCOPE)
    file(REAL_PATH "${CMAKE_MATCH_2}" programs)
    set(${name}_programs "${programs}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the LLVM to use where none is named. After the project's own, the order is that
# of the build script.
function(wavelift_default_prefix result)
  # As a project of its own, wavelift has no languages, and CC or CXX only compile the shim.
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_CXX_COMPILER "")
    set(CMAKE_C_COMPILER "")
  endif()
  wavelift_programs_of_project(programs)
  if(programs)
    cmake_path(GET programs PARENT_PATH prefix)
    set(${result} "${prefix}" PARENT_SCOPE)
    return()
  endif()

  foreach(major 22 23 21 20 19)
    execute_process(COMMAND llvm-config-${major} --prefix
      OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(prefix AND EXISTS "${prefix}/include/llvm/IR/Module.h")
      set(${result} "${prefix}" PARENT_SCOPE)
      return()
    endif()
  endforeach()

  set(rocm "$ENV{ROCM_PATH}")
  if(NOT rocm)
    set(rocm /opt/rocm)
  endif()
  # TheRock keeps each release in a directory of its own.
  string(REGEX REPLACE "[][*?]" "[\\0]" literal "${rocm}")
  file(GLOB releases "${literal}/core-*/lib/llvm")
  list(SORT releases COMPARE NATURAL ORDER DESCENDING)
  foreach(prefix "${rocm}/lib/llvm" "${rocm}/llvm" ${releases})
    if(IS_DIRECTORY "${prefix}")
      set(${result} "${prefix}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Found no LLVM. Install llvm-22-dev, or set WAVELIFT_LLVM_PREFIX.")
endfunction()

# Sets `name`_major, and `name`_flavour, which tells it from others that may be installed beside it.
# Stops unless a plugin can be built against it.
function(wavelift_inspect_prefix name prefix)
  set(vendor "")
  set(package "that LLVM's development package")
  get_filename_component(real "${prefix}" REALPATH)
  if(real MATCHES "/core-[0-9.]+/lib/llvm$")
    set(vendor rocm-)
    set(package amdrocm-llvm-dev)
  elseif(EXISTS "${prefix}/bin/amdclang" OR prefix MATCHES "/rocm[^/]*/(lib/)?llvm/?$")
    set(vendor rocm-)
    set(package "rocm-llvm-dev (rocm-llvm-devel on RPM systems)")
  elseif(prefix MATCHES "^/usr/lib/llvm-([0-9]+)/?$")
    set(package llvm-${CMAKE_MATCH_1}-dev)
  endif()

  execute_process(COMMAND "${prefix}/bin/llvm-config" --version --includedir
    OUTPUT_VARIABLE answer ERROR_QUIET)
  string(REGEX MATCH "^([0-9]+)[^\n]*\n([^\n]+)" answer "${answer}")
  set(major "${CMAKE_MATCH_1}")
  if(answer AND major LESS 19)
    message(FATAL_ERROR "${prefix} has LLVM ${major}, but wavelift needs 19 or later. "
      "Use a newer compiler, or set WAVELIFT_LLVM_PREFIX.")
  elseif(NOT answer OR NOT EXISTS "${CMAKE_MATCH_2}/llvm/IR/Module.h")
    message(FATAL_ERROR "${prefix} lacks LLVM's headers or bin/llvm-config. "
      "Install ${package}, or set WAVELIFT_LLVM_PREFIX to another LLVM.")
  endif()
  set(${name}_major ${major} PARENT_SCOPE)
  set(${name}_flavour ${vendor}llvm${major} PARENT_SCOPE)
endfunction()
