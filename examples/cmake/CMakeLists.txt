# A HIP program that uses wavelift: the installed one, or with -DWAVELIFT_GIT=URL, one built here.

cmake_minimum_required(VERSION 3.21)
project(Example LANGUAGES HIP)

set(WAVELIFT_GIT "" CACHE STRING "A git URL to fetch wavelift from")
if(WAVELIFT_GIT)
  include(FetchContent)
  FetchContent_Declare(Wavelift GIT_REPOSITORY "${WAVELIFT_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(Wavelift)
else()
  find_package(Wavelift REQUIRED)
endif()

add_executable(busiest busiest.hip)
target_link_libraries(busiest PRIVATE Wavelift::Plugin)
