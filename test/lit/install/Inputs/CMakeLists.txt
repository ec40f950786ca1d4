# HIP compiled as CXX with -x hip. KERNELS is the directory of the builds suite's kernels.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES CXX)
find_package(Wavelift 0.1 REQUIRED)
# A project's parts may each ask.
find_package(Wavelift REQUIRED)

set(hip --offload-arch=gfx942 -nogpuinc -nogpulib -O3 -Wall -Wpedantic -Werror)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(name tally callers callees)
  set(${name} "${KERNELS}/${name}.c")
  set_source_files_properties(${${name}} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-xhip;-Wno-c99-extensions")
endforeach()

add_library(single SHARED ${tally})
target_compile_options(single PRIVATE ${hip})
target_link_options(single PRIVATE -Werror)
target_link_libraries(single PRIVATE Wavelift::Plugin)

add_library(rdc SHARED EXCLUDE_FROM_ALL ${callers} ${callees})
target_compile_options(rdc PRIVATE ${hip} -fgpu-rdc)
target_link_options(rdc PRIVATE --offload-arch=gfx942 -O3 -Werror -fgpu-rdc --hip-link -no-hip-rt)
target_link_libraries(rdc PRIVATE Wavelift::Plugin)
set_target_properties(rdc PROPERTIES WAVELIFT_GOAL no-scratch)
