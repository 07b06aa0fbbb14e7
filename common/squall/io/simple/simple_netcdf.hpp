#pragma once

#include <squall/io/detail/simple_file.hpp>

namespace squall {

// These have the values of netCDF-C's flags, so either may be given.
inline constexpr int NETCDF_MODE_READ = 0;
inline constexpr int NETCDF_MODE_WRITE = 1;
inline constexpr int NETCDF_MODE_REPLACE = 0;
inline constexpr int NETCDF_MODE_NEW = 4;

/// A NetCDF-4 file that one process has open. It needs a build with netCDF-C, but MPI need not be
/// running. Dimensions are named in the order of an array's own indices.
class SimpleNetCDF : public detail::SimpleFile {
public:
  /// Both first close any file that is open.
  void open(const std::string& path, int mode = NETCDF_MODE_READ);
  void create(const std::string& path, int mode = NETCDF_MODE_REPLACE);

  /// Whether the file has a variable or a dimension of that name.
  bool varExists(const std::string& name) const { return file().variable(name).has_value(); }
  bool dimExists(const std::string& name) const { return file().dimension(name).has_value(); }
  /// The present length of a dimension. Throws if there is none.
  std::size_t getDimSize(const std::string& name) const { return find_dimension(name).length; }

  /// Without a length, the dimension is unlimited.
  void createDim(const std::string& name, std::size_t length = 0) {
    file().add_dimension(name, static_cast<std::int64_t>(length));
  }

  /// Writes a scalar or an array, and defines its variable and dimensions if the file lacks them.
  template <detail::FileValue A>
  void write(const A& source, const std::string& name,
             const std::vector<std::string>& dimensions = {}) {
    stage_out(source, [&](const detail::HostValues& values) {
      define(name, values, detail::as_in_file<A>(dimensions), false);
      transfer(name, place(name, values, std::nullopt, true), values, true);
    });
  }

  /// Reads a whole variable into a scalar, or into an array of the same extents.
  template <class Target> void read(Target&& target, const std::string& name) {
    stage_in(target, [&](const detail::HostValues& values) {
      transfer(name, place(name, values, std::nullopt, false), values, false);
    });
  }

  /// Writes one record, counted from 0, of a variable whose first dimension is `unlimited`.
  template <detail::FileValue A>
    requires(!std::is_arithmetic_v<A>)
  void write1(const A& array, const std::string& name, const std::vector<std::string>& dimensions,
              std::int64_t record, const std::string& unlimited = "unlim") {
    stage_out(array, [&](const detail::HostValues& values) {
      write_record(name, values, detail::as_in_file<A>(dimensions), record, unlimited);
    });
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void write1(T scalar, const std::string& name, std::int64_t record,
              const std::string& unlimited = "unlim") {
    stage_out(scalar, [&](const detail::HostValues& values) {
      write_record(name, values, {}, record, unlimited);
    });
  }

private:
  void define(const std::string& name, const detail::HostValues& values,
              const std::vector<std::string>& dimensions, bool has_records);
  void write_record(const std::string& name, detail::HostValues values,
                    std::vector<std::string> dimensions, std::int64_t record,
                    const std::string& unlimited);
};

}  // namespace squall
