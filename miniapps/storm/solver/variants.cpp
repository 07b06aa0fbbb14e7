#include <storm/solver/stepper.hpp>

#include <squall/runtime/table.hpp>

namespace squall::storm {

// These are defined in the folders of their names.
Variant reference_variant();
Variant tuned_variant();

const std::vector<Variant>& variants() {
  static const std::vector<Variant> table{reference_variant(), tuned_variant()};
  return table;
}

const Variant& find_variant(const std::string& name) {
  return find_entry(variants(), name, "kernel variant");
}

}  // namespace squall::storm
