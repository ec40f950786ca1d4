# Defines Wavelift::Plugin, for the installed package and for a build from source alike.

cmake_policy(VERSION 3.21...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/WaveliftLlvm.cmake")

set(WAVELIFT_GOAL speed CACHE STRING "What wavelift aims for; a target property of this name wins")
set_property(CACHE WAVELIFT_GOAL PROPERTY STRINGS speed no-scratch)
set(WAVELIFT_LAUNCHES "" CACHE STRING "The file that `wavelift launches` wrote, from the top source directory")
option(WAVELIFT_TRIAL_CODEGEN "Let wavelift compile its candidate plans and keep the best" OFF)

# Stops unless `command` proves that the plugin works in the language's compiler.
function(wavelift_prove command plugin language)
  set(clang "${CMAKE_${language}_COMPILER}")
  if(CMAKE_${language}_COMPILER_ARG1)
    wavelift_programs_of_language(programs ${language})
    set(clang "${programs}/clang")
  endif()
  execute_process(COMMAND "${command}" check --plugin "${plugin}" --clang "${clang}"
    RESULT_VARIABLE status ERROR_VARIABLE complaint OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "`${command} check` failed (${status}).\n${complaint}")
  endif()
endfunction()

# Stops unless the compiler of device code can load the plugin. With the HIP language that is HIP's
# compiler, whatever compiles the host's C and C++. Otherwise it may be either of those.
function(wavelift_check_compilers plugin major command)
  set(languages CXX C)
  if(CMAKE_HIP_COMPILER_LOADED)
    set(languages HIP)
  endif()
  set(usable "")
  set(unusable "")
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      if(CMAKE_${language}_COMPILER_LOADED AND NOT unusable)
        set(unusable ${language})
      endif()
    elseif(CMAKE_${language}_COMPILER_VERSION MATCHES "^${major}\\.")
      list(APPEND usable ${language})
    else()
      set(usable "")
      set(unusable ${language})
      break()
    endif()
  endforeach()
  if(command)
    foreach(language IN LISTS usable)
      wavelift_prove("${command}" "${plugin}" ${language})
    endforeach()
  endif()
  if(usable OR NOT unusable)
    return()
  endif()

  set(compiler CMAKE_${unusable}_COMPILER)
  set(driver clang++-${major})
  if(unusable STREQUAL "C")
    set(driver clang-${major})
  endif()
  set(rebuild "")
  wavelift_programs_of_language(programs ${unusable})
  if(programs)
    cmake_path(GET programs PARENT_PATH prefix)
    set(rebuild "Or build wavelift for this compiler, with WAVELIFT_LLVM_PREFIX=${prefix}.")
  endif()
  message(FATAL_ERROR
    "${${compiler}} is ${${compiler}_ID} ${${compiler}_VERSION}, but this wavelift is built for "
    "LLVM ${major}. Install clang-${major}, and configure a new build directory with "
    "-D${compiler}=${driver}. ${rebuild}")
endfunction()

# `user` is the directory whose compilers must suit the plugin. `command` is the wavelift command, or
# "" if it is not built yet.
function(wavelift_add_plugin_target plugin major user command)
  if(wavelift_checks_at_once)
    wavelift_check_compilers("${plugin}" ${major} "${command}")
  else()
    # At the end of that directory, as it may yet enable a language.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${user}]==]
      CALL wavelift_check_compilers [==[${plugin}]==] ${major} [==[${command}]==])")
  endif()
  if(TARGET Wavelift::Plugin)
    return()
  endif()
  if(NOT WAVELIFT_GOAL MATCHES "^(speed|no-scratch)$")
    message(FATAL_ERROR "WAVELIFT_GOAL is \"${WAVELIFT_GOAL}\"; it must be speed or no-scratch.")
  endif()
  set(Wavelift_PLUGIN "${plugin}" CACHE INTERNAL "The wavelift plugin")

  set(launches "")
  if(WAVELIFT_LAUNCHES)
    cmake_path(ABSOLUTE_PATH WAVELIFT_LAUNCHES BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" NORMALIZE
      OUTPUT_VARIABLE launches)
  endif()

  set(header "${CMAKE_CURRENT_BINARY_DIR}/wavelift-identity.h")
  # Tools that read compile_commands.json need the file before the first build.
  if(NOT EXISTS "${header}")
    file(TOUCH "${header}")
  endif()
  add_custom_target(wavelift_identity
    COMMAND "${CMAKE_COMMAND}" "-DPLUGIN=${plugin}" "-DLAUNCHES=${launches}" "-DHEADER=${header}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WaveliftIdentity.cmake"
    BYPRODUCTS "${header}"
    COMMENT "Checking whether the wavelift plugin has changed"
    VERBATIM)

  # For HIP in Makefiles, older CMake scans the sources for headers itself, and so misses that one.
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(CMAKE_HIP_DEPFILE_FORMAT gcc CACHE INTERNAL "")
    set(CMAKE_HIP_DEPENDS_USE_COMPILER TRUE CACHE INTERNAL "")
  endif()

  set(own_goal "$<TARGET_PROPERTY:WAVELIFT_GOAL>")
  set(options "-wavelift-goal=$<IF:$<BOOL:${own_goal}>,${own_goal},${WAVELIFT_GOAL}>")
  if(WAVELIFT_TRIAL_CODEGEN)
    list(APPEND options -wavelift-trial-codegen)
  endif()
  if(launches)
    list(APPEND options "-wavelift-launches=${launches}")
  endif()

  set(compile "\"-fpass-plugin=${plugin}\" -include \"${header}\"")
  # lld parses options before it loads pass plugins, hence -load.
  set(link "-Xoffload-linker \"--load-pass-plugin=${plugin}\" -Xoffload-linker \"-mllvm=-load=${plugin}\"")
  foreach(option IN LISTS options)
    # A plain -mllvm would also reach an lld that has not loaded the plugin.
    string(APPEND compile " -Xclang -mllvm -Xclang \"${option}\"")
    string(APPEND link " -Xoffload-linker \"-mllvm=${option}\"")
  endforeach()
  # Only some links have device code to generate.
  set(link "--start-no-unused-arguments ${link} --end-no-unused-arguments")

  add_library(Wavelift::Plugin INTERFACE IMPORTED GLOBAL)
  set_target_properties(Wavelift::Plugin PROPERTIES WAVELIFT_FILE "${plugin}")
  add_dependencies(Wavelift::Plugin wavelift_identity)
  math(EXPR next "${major} + 1")
  foreach(language C CXX HIP)
    set(version "$<${language}_COMPILER_VERSION>")
    set(suits "$<VERSION_GREATER_EQUAL:${version},${major}>,$<VERSION_LESS:${version},${next}>")
    # Before LLVM 22.1, only -fplugin loads the plugin in time for its options.
    set(early "$<$<VERSION_LESS:${version},22.1>:\"-fplugin=${plugin}\">")
    # Without -fgpu-rdc, the device link is a step of the compile.
    target_compile_options(Wavelift::Plugin INTERFACE
      "$<$<AND:$<COMPILE_LANG_AND_ID:${language},Clang>,${suits}>:SHELL:${early} ${compile} ${link}>")
    target_link_options(Wavelift::Plugin INTERFACE
      "$<$<AND:$<LINK_LANG_AND_ID:${language},Clang>,${suits}>:SHELL:${link}>")
  endforeach()
endfunction()
