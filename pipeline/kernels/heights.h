#pragma once

// What the kernels that take heights have in common: how high a value is, and how slopes are taken.

#include "pipeline/kernels/kernel_type.h"

namespace normbake {

/// The base of such a kernel's own settings.
struct HeightSettings {
  std::optional<Amplitude> amplitude;
  Operator op = Operator::sobel;
  std::vector<DetailLevel> levels;

  [[nodiscard]] Stencil stencil() const { return {op, levels}; }
};

/// `meaning` is the first sentence of its help.
template <class Own>
[[nodiscard]] Option amplitude_option(const std::string& meaning) {
  std::optional<Amplitude> Own::*amplitude = &Own::amplitude;
  return setting_the_scale(own_option("amplitude", amplitude_type(), amplitude,
                                      "(1 for elevation data, 1% for a texture)", meaning + " Negative inverts."));
}

/// `member` is that of the option which it stands for.
template <class Own, class Member>
[[nodiscard]] Option tilt_option(Member Own::*member, const std::string& instead_of) {
  Option tilt = own_option(
      "tilt", tilt_type(), member, "(none)",
      "The mean tilt in degrees that the normals shall have, instead of " + instead_of + ". check prints any map's.");
  tilt.instead_of = instead_of;
  return tilt;
}

template <class Own>
[[nodiscard]] Option tilt_option() {
  std::optional<Amplitude> Own::*amplitude = &Own::amplitude;
  return tilt_option(amplitude, "amplitude");
}

[[nodiscard]] OptionType<std::array<Edge, 2>> edges_type();

template <class Own>
[[nodiscard]] Option operator_option() {
  const auto operators = choices<Operator>({{"sobel", Operator::sobel},
                                            {"central", Operator::central},
                                            {"scharr", Operator::scharr},
                                            {"prewitt", Operator::prewitt},
                                            {"forward", Operator::forward}});
  Operator Own::*op = &Own::op;
  return own_option("operator", operators, op, "sobel", "How slopes are taken from neighbouring pixels.");
}

template <class Own>
[[nodiscard]] Option blur_option() {
  std::vector<DetailLevel> Own::*levels = &Own::levels;
  return own_option("blur", blur_type(), levels, "0", "Smooths the slopes: a Gaussian's sigma in pixels.");
}

template <class Own>
[[nodiscard]] Option detail_option() {
  std::vector<DetailLevel> Own::*levels = &Own::levels;
  Option detail = own_option("detail", detail_type(), levels, "(none)",
                             "The weighted mean of the slopes at several blurs, instead of one.");
  detail.instead_of = "blur";
  return detail;
}

/// The lengths that heights are measured against.
struct Baseline {
  std::string option;           ///< by which the user gives it
  bool is_given = false;        ///< by the user
  bool is_known = false;        ///< from the user or the file
  double whole = 1;             ///< the length that is 100%
  double metres = 1;            ///< in its unit
  std::array<double, 2> pixel;  ///< a pixel's width and height in the middle of the surface
  double planet_radius = 0;     ///< of a kernel that adds the heights to it, if it is known
};

/// Returns the height of value 1 in the baseline's unit, and notes in `setup` what follows from it. Throws if the
/// user has to give it.
[[nodiscard]] double resolve_amplitude(const std::optional<Amplitude>& given, const ReadSettings& read,
                                       const KernelInput& input, const Baseline& baseline, KernelSetup& setup);

/// The factor that the survey has found for `tilt`, and 1 until it has. Notes in `setup` what follows from it.
[[nodiscard]] double resolve_tilt(double degrees, const Verdict& verdict, KernelSetup& setup);

/// Coordinates in metres under a CRS in degrees would give pixels of a thousand kilometres. The error ends with
/// `other_remedy`.
void check_latitudes(const Georeference& place, Size size, std::string_view other_remedy = {});

}  // namespace normbake
