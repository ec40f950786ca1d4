# find_package(Wavelift) defines the target Wavelift::Plugin and the path Wavelift_PLUGIN.
#
# The prefix may hold a plugin for each of several LLVMs, in lib/wavelift/*/.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "wavelift needs CMake 3.21 or later; this is ${CMAKE_VERSION}.")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/WaveliftPlugin.cmake")

# Sets `result` to the plugin that was built against the wanted LLVM, or else for its major version,
# or else the default one. WAVELIFT_LLVM_PREFIX says which is wanted, or the project's compiler does.
function(wavelift_choose_plugin result directory)
  if(WAVELIFT_LLVM_PREFIX)
    file(REAL_PATH "${WAVELIFT_LLVM_PREFIX}/bin" programs)
  else()
    wavelift_programs_of_project(programs)
  endif()
  set(major none)
  if(programs)
    execute_process(COMMAND "${programs}/clang" -dumpversion OUTPUT_VARIABLE version ERROR_QUIET)
    string(REGEX MATCH "^[0-9]+" major "${version}")
  endif()

  string(REGEX REPLACE "[][*?]" "[\\0]" literal "${directory}")
  file(GLOB plugins "${literal}/*/libwavelift.so")
  file(REAL_PATH "${directory}/libwavelift.so" chosen)
  foreach(plugin IN LISTS plugins)
    wavelift_built_for(own "${plugin}")
    if(programs AND own_programs STREQUAL programs)
      set(chosen "${plugin}")
      break()
    elseif(own_major STREQUAL major OR NOT EXISTS "${chosen}")
      set(chosen "${plugin}")
    endif()
  endforeach()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# Defines the target, or sets `problem`.
function(wavelift_import problem)
  get_filename_component(directory "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../wavelift" ABSOLUTE)
  if(TARGET Wavelift::Plugin)
    get_target_property(plugin Wavelift::Plugin WAVELIFT_FILE)
  else()
    wavelift_choose_plugin(plugin "${directory}")
  endif()
  set(Wavelift_PLUGIN "${plugin}" PARENT_SCOPE)
  set(${problem} "" PARENT_SCOPE)
  cmake_path(REPLACE_FILENAME plugin wavelift OUTPUT_VARIABLE command)
  if(TARGET wavelift_build)
    # The project builds wavelift itself, and checks it then.
    return()
  elseif(NOT EXISTS "${plugin}" OR NOT EXISTS "${command}")
    set(${problem} "The plugin ${plugin} or its command is missing. Install wavelift again." PARENT_SCOPE)
    return()
  endif()
  wavelift_built_for(own "${plugin}")
  if(NOT own_major)
    set(${problem} "${plugin} is not a wavelift plugin. Install wavelift again." PARENT_SCOPE)
    return()
  endif()
  wavelift_add_plugin_target("${plugin}" ${own_major} "${CMAKE_CURRENT_SOURCE_DIR}" "${command}")
endfunction()

wavelift_import(Wavelift_NOT_FOUND_MESSAGE)
if(Wavelift_NOT_FOUND_MESSAGE)
  set(Wavelift_FOUND FALSE)
endif()
