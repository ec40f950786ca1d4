# Run with -P: writes HEADER, which changes exactly when the contents of PLUGIN do.
#
# Neither a build tool nor a compiler cache knows that an object depends on a pass plugin, but both
# follow headers. The digest is in a declaration so that it survives preprocessing. Timestamps are
# not consulted: a package manager installs files with old ones.

cmake_minimum_required(VERSION 3.21...3.31)

file(SHA256 "${PLUGIN}" digest)
file(CONFIGURE OUTPUT "${HEADER}" @ONLY CONTENT [[
#pragma clang system_header
#ifndef __ASSEMBLER__
_Static_assert(1, "wavelift @digest@");
#endif
]])
