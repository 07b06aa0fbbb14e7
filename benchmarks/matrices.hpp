#pragma once

// The matrices that the benchmarks take as arguments.

#include "baselines.hpp"

#include <spmv/generate.hpp>
#include <spmv/market.hpp>

#include <squall/app/cli/settings.hpp>

#include <filesystem>

namespace squall::benchmark {

/// Copies of a matrix down the diagonal, with at least this many entries in all. Each rank gets an
/// equal share of the rows.
inline spmv::Matrix repeated(const spmv::Matrix& one, std::int64_t entries,
                             const Communicator& comm) {
  const std::int64_t each = std::max<std::int64_t>(std::ssize(one.values), 1);
  const std::int64_t copies = std::max<std::int64_t>((entries + each - 1) / each, 1);
  spmv::Matrix all;
  all.shape = {one.shape.rows * copies, one.shape.columns * copies};
  all.own = share_of(all.shape.rows, comm.size(), comm.rank());
  for (std::int64_t row = all.own.first; row < all.own.end(); ++row) {
    const auto [copy, own_row] = std::div(row, one.shape.rows);
    for (auto n = one.starts[own_row]; n < one.starts[own_row + 1]; ++n) {
      all.columns.push_back(one.columns[n] + copy * one.shape.columns);
      all.values.push_back(one.values[n]);
    }
    all.starts.push_back(std::ssize(all.values));
  }
  return all;
}

/// A recipe of `--generate`, a Matrix Market file, or `FILE@ENTRIES` for that file repeated.
inline spmv::Matrix matrix_named(const std::string& name, const Communicator& comm) {
  if (spmv::parse_recipe(name)) return spmv::generate(name, 0, comm).on_host();
  const std::size_t mark = name.rfind('@');
  if (mark == std::string::npos || std::filesystem::exists(name))
    return spmv::read_market(name, comm);
  const auto entries = parse_integer(name.substr(mark + 1));
  require(entries.has_value(), "in ", name, ", a number of entries must follow the @");
  return repeated(spmv::read_market(name.substr(0, mark), Communicator(MPI_COMM_SELF)), *entries,
                  comm);
}

inline baseline::Csr as_csr(const spmv::Matrix& matrix) {
  return {static_cast<int>(matrix.shape.columns),
          {matrix.starts.begin(), matrix.starts.end()},
          {matrix.columns.begin(), matrix.columns.end()},
          matrix.values};
}

inline std::string short_name(const std::string& name) {
  return std::filesystem::path(name).filename().string();
}

}  // namespace squall::benchmark
