# find_package(Wavelift) defines the target Wavelift::Plugin and the path Wavelift_PLUGIN.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "wavelift needs CMake 3.21 or later; this is ${CMAKE_VERSION}.")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/WaveliftPlugin.cmake")
get_filename_component(Wavelift_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/../../wavelift/libwavelift.so" ABSOLUTE)
if(NOT EXISTS "${Wavelift_PLUGIN}")
  set(Wavelift_FOUND FALSE)
  set(Wavelift_NOT_FOUND_MESSAGE "The plugin ${Wavelift_PLUGIN} is missing. Install wavelift again.")
  return()
endif()
wavelift_add_plugin_target("${Wavelift_PLUGIN}" "${CMAKE_CURRENT_SOURCE_DIR}")
