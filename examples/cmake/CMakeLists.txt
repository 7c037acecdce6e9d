cmake_minimum_required(VERSION 3.18)
project(door C)

add_executable(door door.c)

find_program(CTF2 ctf2 REQUIRED)
set(TSDL "${CMAKE_CURRENT_SOURCE_DIR}/metadata.tsdl")
set(METADATA "${CMAKE_CURRENT_BINARY_DIR}/metadata")

add_custom_command(
  OUTPUT "${METADATA}"
  COMMAND "${CTF2}" upgrade "${TSDL}" -o "${METADATA}"
  DEPENDS "${TSDL}"
  VERBATIM)
add_custom_target(trace_metadata ALL DEPENDS "${METADATA}")

enable_testing()
add_test(NAME metadata_is_current COMMAND "${CTF2}" upgrade --check "${TSDL}" -o "${METADATA}")
