#pragma once

// An EAC block starts with a base (8 bits), a multiplier (4) and the number of a table (4). A texel picks one of the
// table's eight modifiers, and has the 11-bit code 8 base + 4 + scale * modifier. The scale is 8 times the
// multiplier, or 1 where that is 0.

#include <array>
#include <cstdint>

namespace normbake {

inline constexpr int kEacLargestCode = 2047;

/// The modifiers 4 to 7 of each table. The modifiers 0 to 3 are -1 minus these, so a palette is symmetric.
inline constexpr std::array<std::array<int16_t, 4>, 16> kEacModifiers{{{2, 5, 8, 14},
                                                                       {2, 6, 9, 12},
                                                                       {1, 4, 7, 12},
                                                                       {1, 3, 5, 12},
                                                                       {2, 5, 7, 11},
                                                                       {2, 6, 8, 10},
                                                                       {3, 6, 7, 10},
                                                                       {2, 4, 7, 10},
                                                                       {1, 5, 7, 9},
                                                                       {1, 4, 7, 9},
                                                                       {1, 3, 7, 9},
                                                                       {1, 4, 6, 9},
                                                                       {2, 3, 6, 9},
                                                                       {0, 1, 2, 9},
                                                                       {3, 5, 7, 8},
                                                                       {2, 4, 6, 8}}};

/// A way to lay a table over a block's values.
struct EacTrial {
  int16_t table;
  int16_t span;   ///< the block's range is taken as so many scales, which gives the multiplier
  int16_t shift;  ///< of the palette's centre from the middle of that range, in half scales
};

/// What the encoder tries. Each was chosen, from every table with the spans and shifts that suit it, as the one that
/// lowered the error of those before it most, on terrain and on scanned materials. Together they come within about
/// 4% of a search through all palettes.
// clang-format off
inline constexpr std::array<EacTrial, 48> kEacTrials{{
    {10, 20, 0},  {13, 5, 0},   {2, 26, 0},   {11, 20, 0},  {11, 20, 2},  {15, 18, 0},  {2, 26, -2},  {11, 19, -2},
    {3, 26, 0},   {0, 30, 0},   {2, 26, 2},   {12, 19, 0},  {1, 26, 0},   {13, 5, 1},   {9, 20, 1},   {9, 20, -1},
    {7, 22, 0},   {10, 19, -2}, {15, 18, 2},  {0, 30, 2},   {8, 20, 0},   {0, 30, -2},  {15, 18, -1}, {11, 17, -3},
    {4, 24, -1},  {13, 12, -7}, {10, 20, 1},  {13, 19, -1}, {5, 22, 0},   {4, 24, 1},   {11, 19, 1},  {1, 25, -2},
    {3, 26, 2},   {14, 18, 1},  {14, 16, -1}, {9, 18, 2},   {3, 18, 7},   {9, 19, 0},   {11, 16, 3},  {1, 23, -4},
    {7, 22, 2},   {10, 20, -1}, {13, 12, 7},  {2, 25, 1},   {10, 18, 3},  {1, 25, 2},   {8, 20, -1},  {3, 26, -2}}};
// clang-format on

}  // namespace normbake
