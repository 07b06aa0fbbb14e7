#pragma once

// What the dimensions of a NetCDF file stand for, by the CF conventions.

#include <squall/io/variable_reader.hpp>

namespace squall {

/// One dimension of a file, with the variable that holds its coordinates.
struct CfAxis {
  /// What it measures.
  enum class Role : std::uint8_t { unknown, x, y, z, time };

  std::string dimension;
  Role role = Role::unknown;
  std::string coordinate{};  ///< empty if it has none
  bool points_down = false;
};

/// Finds a dimension's role from the attributes `axis`, `positive`, `standard_name` and `units` of
/// its coordinate. Only if those say nothing does its name decide. Throws if they disagree.
CfAxis find_axis(const NetcdfContents& contents, const std::string& dimension);

/// Whether a variable only describes others, as a coordinate, its bounds or a map projection does.
bool is_cf_metadata(const NetcdfContents& contents, const std::string& variable);

/// The text with its ASCII letters in lower case.
std::string lower_case(std::string words);

}  // namespace squall
