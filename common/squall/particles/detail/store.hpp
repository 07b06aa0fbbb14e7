#pragma once

#include <squall/particles/detail/cells.hpp>
#include <squall/particles/detail/router.hpp>
#include <squall/particles/particle_set.hpp>

namespace squall::detail {

/// A particle is a record of doubles: the bits of its id, three coordinates, and its attributes. A
/// sort or a message then moves each in one piece, which without attributes is one sector of a
/// GPU's memory.
inline constexpr int first_coordinate = 1;
inline constexpr int first_attribute = first_coordinate + Cells::axes;

class ParticleStore {
public:
  ParticleStore(const Grid& grid, const ParticleChoice& choice, const DefaultExec& on)
      : exec(on),
        cells(grid),
        words(first_attribute + static_cast<int>(choice.attributes.size())),
        most_a_rank(std::min<std::int64_t>(choice.most_a_rank, INT_MAX)),
        router(grid, cells.count(), most_a_rank, exec) {}

  /// Collective. Does what the keys say.
  void route() {
    count = router.route(
        {records.data(), words, count > 0 ? records.data() + 1 : nullptr, words, words}, words,
        spare);
    std::swap(records, spare);
  }

  DefaultExec exec;
  Cells cells;
  int words;
  std::int64_t most_a_rank;
  Router router;
  Index count = 0;
  Array<double*> records;
  Array<double*> spare;
};

}  // namespace squall::detail
