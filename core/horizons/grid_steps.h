#pragma once

namespace normbake {

/// The last node at or before `position`, on a grid with a node at 0. The position may be negative.
constexpr int steps_down(int position, int step) { return position / step - (position % step < 0 ? 1 : 0); }

/// The first node at or after it.
constexpr int steps_up(int position, int step) { return steps_down(position + step - 1, step); }

}  // namespace normbake
