# -DCMAKE_PROJECT_INCLUDE=<this file> builds a project with wavelift, with no edit to its CMake files.
#
# Every target gets Wavelift::Plugin. Unless WAVELIFT_LAUNCHES names another file, the recipes are
# those of wavelift.json in the top source directory, if that exists.

include_guard(GLOBAL)

function(wavelift_use_everywhere)
  set(targets "")
  set(directories "${CMAKE_SOURCE_DIR}")
  while(directories)
    list(POP_FRONT directories directory)
    get_directory_property(own DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    get_directory_property(below DIRECTORY "${directory}" SUBDIRECTORIES)
    list(APPEND targets ${own})
    list(APPEND directories ${below})
    # A language that a subdirectory enables is not known at the top.
    foreach(language HIP CXX C)
      if(NOT CMAKE_${language}_COMPILER_LOADED)
        foreach(fact "" _ARG1 _ID _LOADED _VERSION)
          set(name CMAKE_${language}_COMPILER${fact})
          get_directory_property(${name} DIRECTORY "${directory}" DEFINITION ${name})
        endforeach()
      endif()
    endforeach()
  endwhile()

  if(NOT WAVELIFT_LAUNCHES)
    # The glob makes CMake configure again when the file appears.
    string(REGEX REPLACE "[][*?]" "[\\0]" literal "${CMAKE_SOURCE_DIR}/wavelift.json")
    file(GLOB WAVELIFT_LAUNCHES CONFIGURE_DEPENDS "${literal}")
  endif()
  set(wavelift_checks_at_once TRUE)
  find_package(Wavelift REQUIRED CONFIG PATHS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" NO_DEFAULT_PATH)

  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
      # target_link_libraries would have to match the form of the project's own calls.
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Wavelift::Plugin)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL wavelift_use_everywhere)
