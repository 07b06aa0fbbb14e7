#pragma once

#include <squall/io/netcdf.hpp>

#include <functional>

namespace squall {

/// One numeric variable of a NetCDF file that any tool has written. A NetCDF-4 file needs a build
/// with netCDF-C, and there a name may be a path through groups. All members are collective.
class VariableReader {
public:
  /// With `raw`, the values are taken as they are stored, whatever the attributes say.
  VariableReader(const Communicator& comm, const std::string& path, const std::string& name,
                 bool raw = false);

  /// The lengths of its dimensions, slowest first.
  const std::vector<std::int64_t>& shape() const { return source_.whole.count; }
  std::int64_t size() const { return source_.whole.size(); }

  /// Reads a run of the values in row-major order, with `missing` in place of each missing one.
  /// Returns how many of this rank's were missing.
  std::int64_t read(Interval run, double* values, double missing) const;

  /// A variable in a file of any format.
  struct Source {
    Slab whole;
    StoredVariable stored;
    std::function<void(Interval run, double* values)> read;
  };

private:
  Source source_;
  Encoding encoding_;
};

namespace detail {

/// Collective. Only a build with netCDF-C has it.
VariableReader::Source netcdf4_source(const Communicator& comm, const std::string& path,
                                      const std::string& name);

}  // namespace detail
}  // namespace squall
