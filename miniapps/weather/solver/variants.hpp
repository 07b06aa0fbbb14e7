#pragma once

#include <weather/solver/stepper.hpp>

#include <squall/runtime/table.hpp>

namespace squall::weather {

/// One choice of --kernels.
struct Variant {
  const char* name;
  const char* summary;
  int state_copies;    ///< its memory, in arrays of the state's size
  bool portable_bits;  ///< whether it gives the decks' digests, on every machine
  int reach;           ///< the largest Problem::reach() that it can handle
  std::unique_ptr<Stepper> (*make)(const Setup&);
};

const std::vector<Variant>& variants();

inline const Variant& find_variant(const std::string& name) {
  return find_entry(variants(), name, "kernel variant");
}

}  // namespace squall::weather
