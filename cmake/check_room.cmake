# Fails if a room's sources reach beyond what the room may use. It runs with `cmake -P`, as a step of the build.
#   FOLDER        the room
#   MAY_INCLUDE   the folders whose private headers it may include, as a regular expression
#   MAY_CALL_OS   whether it may call the operating system

set(private_include "^#include [\"<](core|pipeline|tools|\\.\\.)/")
set(os_include "^#include <(sys/.*|unistd|fcntl|dlfcn|dirent|sched|malloc)\\.h>|^#include <(fstream|thread|csignal)>")
set(os_call "std::filesystem::[a-z_]+\\(|directory_iterator|= std::filesystem;|(fopen|getenv|setenv)\\(")

file(GLOB_RECURSE files "${FOLDER}/*.h" "${FOLDER}/*.cpp")
foreach(file IN LISTS files)
  file(STRINGS "${file}" includes REGEX "${private_include}")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${MAY_INCLUDE})/")
  if(includes)
    message(SEND_ERROR "${file}: ${includes} is of a room that this one does not use")
  endif()

  file(STRINGS "${file}" calls REGEX "${os_include}|${os_call}")
  if(calls AND NOT MAY_CALL_OS)
    message(SEND_ERROR "${file}: only pipeline/platform calls the operating system: ${calls}")
  endif()
endforeach()
