#pragma once

#include <storm/solver/phase.hpp>
#include <storm/tuned/block.hpp>

#include <squall/grid/ghost_exchange.hpp>

#include <span>

namespace squall::storm::tuned {

template <class Real>
FieldView view_in(const Block& block, int ghosts_y = ghost_cells, int ghosts_x = ghost_cells) {
  return {.is_single = std::is_same_v<Real, float>,
          .strides = {block.sz, block.sy, 1},
          .ghosts = {0, block.sy == 0 ? 0 : ghosts_y, ghosts_x}};
}

inline FieldList list_of(const std::vector<FieldView>& views) {
  FieldList list;
  for (const FieldView& view : views) list.push_back(&view);
  return list;
}

/// Some fields of a block, whose ghosts are filled together.
template <class Real> class Halo {
public:
  /// Each field gets as many ghosts as its view has. The `interior` may be empty.
  Halo(const Grid& grid, const Columns& interior, std::vector<FieldView> views,
       bool corners = false)
      : interior_(interior),
        views_(std::move(views)),
        exchange_(grid, list_of(views_), {.corners = corners}) {}

  /// For so many fields with one ghost.
  static std::vector<FieldView> nearest(const Block& block, int fields) {
    std::vector<FieldView> views(fields, view_in<Real>(block, 1, 1));
    return views;
  }

  /// For the state, with so many species of water. A wind needs one more ghost along its
  /// own axis than the stencils reach, and so does the density from which it is diagnosed.
  static std::vector<FieldView> of_state(const Block& block, int species) {
    std::vector<FieldView> views(rho_qv + species, view_in<Real>(block, 3, 3));
    views[rho] = view_in<Real>(block, 4, 4);
    views[rho_v] = view_in<Real>(block, 4, 3);
    views[rho_u] = view_in<Real>(block, 3, 4);
    return views;
  }

  /// Collective. Fills the ghosts of as many of the fields as it was made for, and has the work
  /// that needs them done under `timer`. While messages travel, it calls `inside(interior)`. Then
  /// it calls `rest(hole)`, where the hole has the columns that are done.
  template <class Inside, class Rest>
  void fill(const DefaultExec& exec, std::span<Real* const> fields, const char* timer,
            const Inside& inside, const Rest& rest) {
    for (std::size_t n = 0; n < views_.size(); ++n) views_[n].first = fields[n];
    if (!exchange_.has_messages()) {
      // A timer of its own would take as long as the copy.
      return phase(exec, timer, [&] {
        exchange_.run(exec);
        rest(Columns{});
      });
    }
    const bool overlaps = exchange_.is_worth_overlap() && !interior_.is_empty();
    phase(exec, "halos", [&] { overlaps ? exchange_.start(exec) : exchange_.run(exec); });
    phase(exec, timer, [&] {
      if (!overlaps) return rest(Columns{});
      inside(interior_);
      exchange_.finish(exec);
      rest(interior_);
    });
  }

  /// The same for one launch over the block's own columns.
  template <class Launch>
  void fill(const DefaultExec& exec, std::span<Real* const> fields, const char* timer,
            const Columns& all, const Launch& launch) {
    fill(
        exec, fields, timer, [&](const Columns& interior) { launch(Region{interior}); },
        [&](const Columns& hole) { launch(Region{all, hole}); });
  }

private:
  Columns interior_;
  std::vector<FieldView> views_;
  GhostExchange exchange_;
};

}  // namespace squall::storm::tuned
