cmake_minimum_required(VERSION 3.18)
project(door C)

find_program(CTF2 ctf2 REQUIRED)
set(BASE "${CMAKE_CURRENT_SOURCE_DIR}/base.tsdl")
set(EVENTS "${CMAKE_CURRENT_SOURCE_DIR}/events.tsdl")
set(METADATA "${CMAKE_CURRENT_BINARY_DIR}/metadata")

add_custom_command(
  OUTPUT ctf.c ctf.h
  COMMAND "${CTF2}" generate --lang c "${BASE}" --append "${EVENTS}" -o .
  COMMAND "${CMAKE_COMMAND}" -E touch ctf.c ctf.h
  DEPENDS "${BASE}" "${EVENTS}"
  VERBATIM)
add_executable(door door.c ctf.c ctf.h)
target_include_directories(door PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_custom_command(
  OUTPUT "${METADATA}"
  COMMAND "${CTF2}" upgrade "${BASE}" --append "${EVENTS}" -o "${METADATA}"
  DEPENDS "${BASE}" "${EVENTS}"
  VERBATIM)
add_custom_target(trace_metadata ALL DEPENDS "${METADATA}")

enable_testing()
add_test(NAME metadata_is_current
  COMMAND "${CTF2}" upgrade --check "${BASE}" --append "${EVENTS}" -o "${METADATA}")
