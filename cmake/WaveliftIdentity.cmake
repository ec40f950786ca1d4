# Run with -P: writes HEADER, which changes exactly when the contents of PLUGIN or LAUNCHES do.
#
# Neither a build tool nor a compiler cache knows that an object depends on a pass plugin, but both
# follow headers. The digest is in a declaration so that it survives preprocessing. Timestamps are
# not consulted: a package manager installs files with old ones.

cmake_minimum_required(VERSION 3.21...3.31)

file(SHA256 "${PLUGIN}" digest)
if(LAUNCHES)
  # Checked here and not when configuring, as `wavelift launches` may need compile_commands.json.
  if(NOT EXISTS "${LAUNCHES}" OR IS_DIRECTORY "${LAUNCHES}")
    message(FATAL_ERROR "WAVELIFT_LAUNCHES names ${LAUNCHES}, which is not a file.")
  endif()
  file(SHA256 "${LAUNCHES}" sizes)
  string(APPEND digest " ${sizes}")
endif()
file(CONFIGURE OUTPUT "${HEADER}" @ONLY CONTENT [[
#pragma clang system_header
#ifndef __ASSEMBLER__
_Static_assert(1, "wavelift @digest@");
#endif
]])
