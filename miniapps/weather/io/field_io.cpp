#include <weather/io/field_io.hpp>

#include <squall/math/digest.hpp>

namespace squall::weather {

void for_each_band(const Solver& solver,
                   const std::function<void(Interval rows, Slab box)>& visit) {
  constexpr std::int64_t cells_a_band = 1 << 19;
  const Decomposition& block = solver.block();
  const std::int64_t bands = block.x.smallest_part() * block.z.smallest_part() / cells_a_band + 1;
  for (std::int64_t band = 0; band < bands; ++band) {
    const Interval rows = share_of(block.z.own.size, bands, band);
    visit(rows,
          Slab{{block.z.own.first + rows.first, block.x.own.first}, {rows.size, block.x.own.size}});
  }
}

void write_field(NetcdfFile& file, const std::string& name, const Solver& solver,
                 const RowSource& source, std::optional<std::int64_t> record) {
  for_each_band(solver, [&](Interval rows, Slab slab) {
    if (record) {
      slab.start.insert(slab.start.begin(), *record);
      slab.count.insert(slab.count.begin(), 1);
    }
    file.write(name, slab, source(rows).data());
  });
}

std::uint64_t read_field(NetcdfFile& file, const std::string& name, const Solver& solver,
                         Variable variable, Solver* into) {
  std::uint64_t digest = 0;
  for_each_band(solver, [&](Interval rows, const Slab& slab) {
    std::vector<double> values(slab.size());
    file.read(name, slab, values.data());
    const double* value = values.data();
    for (std::int64_t k = 0; k < slab.count[0]; ++k) {
      const std::int64_t first = (slab.start[0] + k) * solver.problem().nx + slab.start[1];
      for (std::int64_t i = 0; i < slab.count[1]; ++i)
        digest += digest_term((first + i) * variables + variable, *value++);
    }
    if (into != nullptr) into->set_rows(variable, rows, values);
  });
  return solver.comm().sum(digest);
}

}  // namespace squall::weather
