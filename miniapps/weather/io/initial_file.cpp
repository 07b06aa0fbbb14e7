#include <weather/io/initial_file.hpp>

#include <squall/grid/field_io.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/io/stored_problem.hpp>

#include <squall/runtime/device.hpp>
#include <squall/runtime/host_threads.hpp>

#include <cmath>
#include <span>

namespace squall::weather {
namespace {

/// The conserved variables of a cell, from the fields of an output file.
std::array<double, variables> conserved(std::array<double, variables> cell, const Background& air,
                                        bool keep_pressure) {
  const double warmth = cell[rho_theta];
  if (keep_pressure) cell[rho] = -air.rho * warmth / (air.theta + warmth);
  const double density = air.rho + cell[rho];
  return {cell[rho], density * cell[rho_u], density * cell[rho_w],
          keep_pressure ? 0 : density * warmth + air.theta * cell[rho]};
}

Background air_of_row(const Problem& problem, std::int64_t k) {
  return background_at(problem, (static_cast<double>(k) + 0.5) * problem.dz());
}

RowSummary summary_of(std::span<const std::array<double, variables>> cells, const Background& air) {
  const auto density = [&](const auto& cell) { return air.rho + cell[rho]; };
  const auto warmth = [&](const auto& cell) {
    return (cell[rho_theta] - air.theta * cell[rho]) / density(cell);
  };
  RowSummary row;
  for (const auto& cell : cells) {
    row.wind += cell[rho_u] / density(cell) / static_cast<double>(cells.size());
    row.warmth += warmth(cell) / static_cast<double>(cells.size());
  }
  for (const auto& cell : cells) {
    const double u = cell[rho_u] / density(cell);
    const double w = std::abs(cell[rho_w] / density(cell));
    const double excess = cell[rho_theta] / (air.rho * air.theta);
    const double pressure = air.pressure * (1 + gamma * excess + 0.4 * excess * excess);  // at most
    const double sound = std::sqrt(gamma * pressure / density(cell));
    row.signals.raise_to({sound + std::abs(u), sound + w});
    row.eddies = std::max({row.eddies, std::abs(u - row.wind), w});
    row.warmest = std::max(row.warmest, warmth(cell) - row.warmth);
    row.coldest = std::max(row.coldest, row.warmth - warmth(cell));
  }
  return row;
}

}  // namespace

InitialFile::InitialFile(const Communicator& comm, const std::string& path, std::int64_t record,
                         const Notes& notes)
    : comm_(comm), path_(path), layout_(read_initial_layout(comm, path, record, notes)) {}

std::optional<Problem> InitialFile::problem() const {
  return stored_problem(layout_.attributes, path_);
}

void InitialFile::set_grid(Problem& problem) const {
  const auto& [attributes, fields, x, z] = layout_;
  const bool keeps_length = x.fills(problem.length);
  const bool keeps_height = z.fills(problem.height);
  problem.nx = x.cells;
  problem.nz = z.cells;
  if (!keeps_length) problem.length = x.size();
  if (!keeps_height) problem.height = z.size();

  // No atmosphere is 200 km deep, and its cells are seldom much narrower than they are high.
  const bool doubts_x =
      !keeps_length && !x.has_units && (problem.length < 200 || problem.dx() < problem.dz() / 20);
  const bool doubts_z = !keeps_height && !z.has_units && problem.height < 200;
  require(!doubts_x && !doubts_z, "cannot start from ", path_, ": ",
          printable((doubts_x ? x : z).dimension), " has no units, and in metres the domain is ",
          problem.length, " by ", problem.height,
          "; give the coordinates the attribute units, as in \"km\" or \"m\"");
  require(problem.length >= 1 && problem.height >= 1 && problem.height <= 1e6, "cannot start from ",
          path_, ": its domain is ", problem.length, " m by ", problem.height, " m");
}

void InitialFile::note_defaults(const Problem& problem, const Notes& notes) const {
  for (const Variable v : {rho, rho_u, rho_w, rho_theta}) {
    if (has(v)) continue;
    notes.assumed(path_, " has no ", output_fields[v].name, ", which is therefore ",
                  v == rho && problem.bubbles_keep_pressure ? "set to keep the pressure"
                                                            : "that of the background");
  }
  if (layout_.x.centres.empty())
    notes.assumed(path_, " has no coordinate x, and its length is ", problem.length, " m");
  if (layout_.z.centres.empty()) {
    notes.assumed(path_, " has no coordinate z, and its rows rise from the ground to ",
                  problem.height, " m");
  }
}

void InitialFile::require_grid_of(const Problem& problem) const {
  Problem own = problem;
  set_grid(own);
  require(own.identity() == problem.identity(), path_,
          " is of another grid: ", problem.difference_from(own.identity()));
}

/// A box of the grid over (z, x), whatever the order and the direction of the file's dimensions.
struct InitialFile::StoredBox {
  std::vector<double> values;  // empty if the file lacks the field
  double to_si = 1;
  std::int64_t first = 0;
  std::array<std::int64_t, 2> strides{1, 1};

  double operator()(std::int64_t k, std::int64_t i) const {
    return to_si * values[first + k * strides[0] + i * strides[1]];
  }
};

void InitialFile::read_box(Variable variable, const Slab& box, StoredBox& into) const {
  const auto& [attributes, fields, x, z] = layout_;
  const std::optional<InitialLayout::Field>& field = fields[variable];
  if (!field) return;
  const VariableReader& reader = field->reader;
  Slab stored;
  into.to_si = field->to_si;
  into.first = 0;
  std::int64_t stride = 1;
  for (auto d = std::ssize(reader.dimensions()) - 1; d >= 0; --d) {
    const std::string& name = reader.dimensions()[d];
    std::int64_t start = reader.shape()[d] > 1 ? field->record : 0;
    std::int64_t count = 1;
    if (name == z.dimension || name == x.dimension) {
      const int a = name == z.dimension ? 0 : 1;
      const InitialLayout::Axis& axis = a == 0 ? z : x;
      count = box.count[a];
      start = count == 0 ? 0 : axis.reversed ? axis.cells - box.start[a] - count : box.start[a];
      into.strides[a] = axis.reversed ? -stride : stride;
      if (axis.reversed) into.first += (count - 1) * stride;
    }
    stored.start.insert(stored.start.begin(), start);
    stored.count.insert(stored.count.begin(), count);
    stride *= count;
  }
  into.values.resize(stored.size());
  reader.read(stored, into.values.data(), NAN);
}

void InitialFile::read_rows(
    const Problem& problem, const Slab& box, Buffers& buffers,
    const std::function<void(std::int64_t, std::span<const State>)>& use) const {
  const bool keep_pressure = problem.bubbles_keep_pressure && !has(rho);
  for (int v = 0; v < variables; ++v) read_box(Variable(v), box, buffers[v]);
  const auto read_row = [&](std::int64_t k) {
    const Background air = air_of_row(problem, box.start[0] + k);
    const State limits{air.rho / 2, nominal_signal, nominal_signal, air.theta / 2};
    std::vector<State> states(box.count[1]);
    for (std::int64_t i = 0; i < box.count[1]; ++i) {
      State cell{0, air.wind, 0, 0};
      for (int v = 0; v < variables; ++v) {
        if (!buffers[v].values.empty()) cell[v] = buffers[v](k, i);
        if (std::abs(cell[v]) < limits[v]) continue;
        const OutputVariable& field = output_fields[v];
        const std::string place = text(path_, ": ", field.name, " in row ", box.start[0] + k,
                                       " and column ", box.start[1] + i);
        require(!std::isnan(cell[v]), place, " is missing, or is not a number");
        fail(place, " is ", cell[v], ' ', field.units, ", which is too large for a ",
             field.long_name);
      }
      states[i] = conserved(cell, air, keep_pressure);
    }
    use(k, states);
  };
  comm_.all_succeed([&] { for_each_on_host(box.count[0], read_row); });
}

std::vector<RowSummary> InitialFile::summarize(const Problem& p) const {
  require_grid_of(p);
  const double bytes = p.bytes_a_cell() * static_cast<double>(p.nx * p.nz) / comm_.size();
  comm_.all_succeed([&] {  // The solver's own test is exact, but comes after this reading.
    require(!comm_.has_mpi() || bytes <= 16 * static_cast<double>(available_host_bytes()),
            "the grid of ", p.nx, " x ", p.nz, " cells in ", path_, " is too large for memory");
  });
  // One rank has all of a row, so its sums do not depend on the number of ranks.
  const Interval own = share_of(p.nz, comm_.size(), comm_.rank());
  const std::int64_t bands = p.nx * (p.nz / comm_.size()) / (1 << 19) + 1;
  std::vector<RowSummary> rows(own.size);
  Buffers buffers;
  for (std::int64_t band = 0; band < bands; ++band) {
    const Interval part = share_of(own.size, bands, band);
    const std::int64_t first = own.first + part.first;
    read_rows(p, {{first, 0}, {part.size, p.nx}}, buffers,
              [&](std::int64_t k, std::span<const State> cells) {
                rows[part.first + k] = summary_of(cells, air_of_row(p, first + k));
              });
  }
  std::vector<RowSummary> all;
  for (const std::vector<RowSummary>& theirs : comm_.all_gather(rows))
    all.insert(all.end(), theirs.begin(), theirs.end());
  return all;
}

void InitialFile::load(Solver& solver) const {
  require_grid_of(solver.problem());
  Buffers buffers;
  std::array<std::vector<double>, variables> values;
  for_each_band(solver.grid(), at_centres, [&](Interval rows, const Slab& box) {
    for (std::vector<double>& each : values) each.resize(box.size());
    read_rows(solver.problem(), box, buffers, [&](std::int64_t k, std::span<const State> cells) {
      for (int v = 0; v < variables; ++v)
        std::ranges::transform(cells, values[v].begin() + k * box.count[1],
                               [v](const State& cell) { return cell[v]; });
    });
    for (int v = 0; v < variables; ++v) solver.set_rows(Variable(v), rows, values[v]);
  });
}

}  // namespace squall::weather
