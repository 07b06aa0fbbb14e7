#pragma once

#include <squall/app/program.hpp>

/// A sum of squares: the simplest reduction, and how to make it exact and reproducible.
namespace squall::squaresum {

struct Config : RunOptions {
  std::int64_t n = 100'000'000;
  std::string data = "index";  ///< index, random or wide
  std::uint64_t seed = 0;
  std::string input;  ///< a NetCDF file to take the values from instead
  std::string variable;
  std::int64_t repeats = 0;  ///< 0 for about half a second
  bool raw = false;          ///< take the values of `input` as they are stored
};

/// Collective.
Result run(const Config& config, const Context& context);

Program program();

}  // namespace squall::squaresum
