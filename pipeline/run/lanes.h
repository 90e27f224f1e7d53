#pragma once

#include <cstddef>
#include <functional>

namespace normbake {

/// As many as there are threads, but no more than `count`.
[[nodiscard]] int lanes_for(size_t count);

/// Calls `work` for each index below `count`, in at most `most_lanes` at once. Each lane takes the next index.
/// A lane with none left helps with the work of the others.
void in_lanes(size_t count, int most_lanes, const std::function<void(int lane, size_t index)>& work);

}  // namespace normbake
