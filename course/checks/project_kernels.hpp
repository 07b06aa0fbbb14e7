#pragma once

// Tries the project's kernels one at a time, each on right inputs, to find the first that is wrong.
// A kernel whose parameters the student has changed is passed over.

#include <checks/trial.hpp>
#include <project/domain.hpp>

namespace squall::lesson {

/// Names a cell by its indices in a field, which has two layers of ghosts.
inline std::string cell_text(int n, std::int64_t k, std::int64_t i, double found, double expected) {
  constexpr std::array names{"rho", "rho_u", "rho_w", "rho_theta"};
  return text("(", names.at(n), ", k = ", k, ", i = ", i, "), which is ", found, " and not ",
              expected);
}

/// `Part` is a parameter so that the student's functions are looked up only where they are called.
template <class Part> class KernelTrials {
public:
  KernelTrials(const project::Domain& domain, Dice& dice)
      : domain_(domain),
        part_(domain.part(Communicator(MPI_COMM_SELF))),
        state_(dice.numbers(4 * domain.nx * domain.nz, -0.01, 0.02)),
        from_(dice.numbers(4 * domain.nx * domain.nz, -0.01, 0.02)) {}

  /// Throws a hint for the first cell of the first kernel that is wrong. Otherwise it returns the
  /// names of those that it could try.
  std::string try_each() {
    if constexpr (requires { make_profile(part_), make_field(part_)(0, 0, 0); }) {
      auto air = make_profile(part_);
      try_walls(air);
      for (const int di : {1, 0}) try_stage(air, di);
    }
    return tried_;
  }

private:
  /// Calls `visit(n, k, i, value, place)` on the host for every value of a field.
  template <class Field, class Visit> void for_each(Field& field, const Visit& visit) const {
    const auto walk = [&](auto& on_host) {
      int place = 0;
      for (int n = 0; n < 4; ++n)
        for (int k = 0; k < domain_.nz + 4; ++k)
          for (int i = 0; i < domain_.nx + 4; ++i) visit(n, k, i, on_host(n, k, i), place++);
    };
    if constexpr (Kokkos::is_view_v<Field>) {
      auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field);
      walk(on_host);
      Kokkos::deep_copy(field, on_host);
    } else {
      walk(field);
    }
  }

  auto field_with(const std::vector<double>& values) const {
    auto field = make_field(part_);
    for_each(field, [&](int, int, int, double& value, int place) { value = values[place]; });
    return field;
  }

  template <class Field>
  void compare(const std::string& kernel, Field& field, const std::vector<double>& expected) {
    for_each(field, [&](int n, int k, int i, double found, int place) {
      const double right = expected[place];
      if (std::isnan(right) || std::abs(found - right) <= 1e-9 * (1 + std::abs(right))) return;
      fail(kernel, " is the first kernel that differs, and its first wrong cell is ",
           cell_text(n, k, i, found, right),
           found == 0 ? ". Does the kernel cover its range?" : "");
    });
    tried_ += (tried_.empty() ? "" : ", ") + kernel;
  }

  template <class Profile> void try_walls(Profile& air) {
    std::vector<double> expected = domain_.with_ghosts(from_);
    auto q = field_with(expected);
    for_each(q, [&](int, int k, int i, double& value, int place) {
      if (k < 2 || k >= domain_.nz + 2) value = 0;
      if (i < 2 || i >= domain_.nx + 2) expected[place] = NAN;
    });
    if constexpr (requires { set_walls(part_, air, q); }) {
      set_walls(part_, air, q);
      compare("set_walls", q, expected);
    }
  }

  template <class Profile> void try_stage(Profile& air, int di) {
    const std::string along = di == 1 ? " along x" : " along z";
    const double h = domain_.dt() / 2;
    const std::vector<double> fluxes = domain_.fluxes(from_, di, h);
    auto from = field_with(domain_.with_ghosts(from_));
    auto result = make_field(part_);
    if constexpr (requires { compute_fluxes(part_, air, {0, 1}, from, h, result); }) {
      compute_fluxes(part_, air, {1 - di, di}, from, h, result);
      compare("compute_fluxes" + along, result, fluxes);
    }
    auto q = field_with(domain_.with_ghosts(state_));
    auto right_fluxes = field_with(fluxes);
    result = make_field(part_);
    if constexpr (requires { update_cells(part_, {0, 1}, q, from, right_fluxes, h, result); }) {
      update_cells(part_, {1 - di, di}, q, from, right_fluxes, h, result);
      compare("update_cells" + along, result, domain_.updated(state_, from_, di, h));
    }
  }

  project::Domain domain_;
  Part part_;
  std::vector<double> state_;
  std::vector<double> from_;
  std::string tried_;
};

}  // namespace squall::lesson
