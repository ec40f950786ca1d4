# A toolchain file for clang 22, or -DCMAKE_HIP_COMPILER, with Debian 12's HIP 5.2, which is much older
# than the compiler. None of this is for wavelift's sake, and a current ROCm needs none of it.

set(libraries /usr/lib/x86_64-linux-gnu)
set(CMAKE_HIP_COMPILER clang++-22 CACHE FILEPATH "HIP compiler")
set(CMAKE_HIP_ARCHITECTURES gfx90a CACHE STRING "HIP architectures")
set(CMAKE_HIP_FLAGS_INIT "--rocm-device-lib-path=${libraries}/amdgcn/bitcode \
-mcode-object-version=5 -D__AMDGCN_WAVEFRONT_SIZE=64")

# clang 23 lacks some declarations, and names HIP's runtime by a path that Debian does not have.
execute_process(COMMAND "${CMAKE_HIP_COMPILER}" -dumpversion OUTPUT_VARIABLE clang_version)
if(clang_version VERSION_GREATER_EQUAL 23)
  string(APPEND CMAKE_HIP_FLAGS_INIT " -include ${CMAKE_CURRENT_LIST_DIR}/debian-12.h"
    " --start-no-unused-arguments -no-hip-rt -lamdhip64 --end-no-unused-arguments")
endif()

# CMake 3.25 looks for HIP's package only in ROOT/lib/cmake, and does not know that /usr/include,
# which the package asks for, must stay behind the C++ library's headers.
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_BINARY_DIR}/rocm")
file(CONFIGURE OUTPUT "${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/cmake/hip-lang/hip-lang-config.cmake"
  @ONLY CONTENT [[
set(amd_comgr_DIR @libraries@/cmake/amd_comgr)
include(@libraries@/cmake/hip-lang/hip-lang-config.cmake)
list(APPEND CMAKE_HIP_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
]])
