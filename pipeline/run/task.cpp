#include "pipeline/run/task.h"

#include <new>

namespace normbake {

std::string describe_failure(const Path& subject) {
  try {
    throw;
  } catch (const Error& error) {
    return error.place().file.empty() ? Error(subject, error.what()).what() : error.what();
  } catch (const std::bad_alloc&) {
    return Error(subject, "out of memory; give a lower --memory, or fewer --threads").what();
  } catch (const std::exception& error) {
    return Error(subject, error.what()).what();
  }
}

}  // namespace normbake
