# Installs and packages one build, so that builds for other LLVMs can stand beside it.
#
# component   what                                                          who has it
# own         lib/wavelift/FLAVOUR/, bin/wavelift-FLAVOUR                   all
# plain       the names without a flavour                                   an install, llvm22's package
# named       the CMake package and the manual, under a name with FLAVOUR   the other packages

include(CMakePackageConfigHelpers)
write_basic_package_version_file(WaveliftConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

# The command finds the plugin beside itself, and WaveliftConfig.cmake finds both by this path.
set(home lib/wavelift/${llvm_flavour})
install(PROGRAMS "${command}" DESTINATION ${home} COMPONENT own)
install(FILES "${plugin}" crates/cli/wavelift.cfg DESTINATION ${home} COMPONENT own)
# It names the plugin beside it, so one text serves every build.
install(FILES crates/cli/wavelift.cfg DESTINATION lib/wavelift COMPONENT plain)

set(links "${PROJECT_BINARY_DIR}/links")
file(MAKE_DIRECTORY "${links}")
file(CREATE_LINK ../${home}/wavelift "${links}/wavelift-${llvm_flavour}" SYMBOLIC)
file(CREATE_LINK ../${home}/wavelift "${links}/wavelift" SYMBOLIC)
file(CREATE_LINK ${llvm_flavour}/libwavelift.so "${links}/libwavelift.so" SYMBOLIC)
install(FILES "${links}/wavelift-${llvm_flavour}" DESTINATION bin COMPONENT own)

# Flags that name the plain path must not break when a second build is installed.
string(CONFIGURE [[
  set(plain_plugin "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/wavelift/libwavelift.so")
  if("@llvm_flavour@" STREQUAL "llvm22" OR NOT EXISTS "${plain_plugin}" OR NOT IS_SYMLINK "${plain_plugin}")
    file(INSTALL "@links@/wavelift" DESTINATION "${CMAKE_INSTALL_PREFIX}/bin")
    file(INSTALL "@links@/libwavelift.so" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/wavelift")
  endif()
]] take_plain_names @ONLY)
install(CODE "${take_plain_names}" COMPONENT plain)

function(wavelift_install_shared_files suffix)
  install(FILES cmake/WaveliftConfig.cmake cmake/WaveliftIdentity.cmake cmake/WaveliftLlvm.cmake
    cmake/WaveliftPlugin.cmake cmake/WaveliftEverywhere.cmake
    "${PROJECT_BINARY_DIR}/WaveliftConfigVersion.cmake"
    DESTINATION lib/cmake/Wavelift${suffix} ${ARGN})
  install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/wavelift${suffix} ${ARGN})
  install(DIRECTORY docs examples DESTINATION share/doc/wavelift${suffix} ${ARGN})
endfunction()
wavelift_install_shared_files("" COMPONENT plain)
wavelift_install_shared_files(-${llvm_flavour} COMPONENT named EXCLUDE_FROM_ALL)

set(names named)
if(llvm_flavour STREQUAL "llvm22")
  set(names plain)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS
  "${PROJECT_BINARY_DIR}" Wavelift own / "${PROJECT_BINARY_DIR}" Wavelift ${names} /)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME wavelift-${llvm_flavour})
set(CPACK_PACKAGE_CONTACT "The wavelift project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A pass plugin for clang, opt and lld ${llvm_major}, a command that compares kernels compiled
with and without it, and a CMake package.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(llvm_prefix MATCHES "^/usr/lib/llvm-[0-9]+/?$")
  # clang-tools has the bundler, without which clang makes no HIP object.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-tools-${llvm_major}, clang-${llvm_major}, lld-${llvm_major}")
endif()
include(CPack)
