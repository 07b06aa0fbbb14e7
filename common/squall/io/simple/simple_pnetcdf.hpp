#pragma once

#include <squall/io/detail/simple_file.hpp>

#include <mpi.h>
#include <pnetcdf.h>

namespace squall {
namespace detail {
class ParallelFile;
}

/// A NetCDF file that all ranks of a communicator have open, as a NetcdfFile with YAKL's names.
/// Whatever changes the file or its mode is collective, except for write() and read().
class SimplePNetCDF : public detail::SimpleFile {
public:
  /// For the ranks of `comm`. No file is open yet.
  explicit SimplePNetCDF(MPI_Comm comm = MPI_COMM_WORLD) : comm_(comm) {}

  /// Both first close any file that is open. A new file is CDF-5 unless the flags say otherwise.
  void open(const std::string& path, int flags = NC_WRITE, MPI_Info info = MPI_INFO_NULL);
  void create(const std::string& path, int flags = NC_CLOBBER, MPI_Info info = MPI_INFO_NULL);

  /// Whether the file has a variable or a dimension of that name.
  bool var_exists(const std::string& name) const { return file().variable(name).has_value(); }
  bool dim_exists(const std::string& name) const { return file().dimension(name).has_value(); }
  /// The length of a dimension, and PnetCDF's numbers for a variable and a dimension. They throw if
  /// there is none.
  MPI_Offset get_dim_size(const std::string& name) const { return find_dimension(name).length; }
  int get_var_id(const std::string& name) const { return find_variable(name).id; }
  int get_dim_id(const std::string& name) const { return find_dimension(name).id; }

  /// Defines a dimension. A length of 0 makes it unlimited.
  void create_dim(const std::string& name, MPI_Offset length) {
    file().add_dimension(name, length);
  }
  /// The dimensions are in the order of the file, slowest first.
  template <class T>
  void create_var(const std::string& name, const std::vector<std::string>& dimensions) {
    file().add_variable(name, detail::stored_type<T>(), dimensions);
  }

  /// Every collective member changes the mode as it needs, so these two are optional.
  void redef();
  void enddef();

  /// Each rank writes a block. `start` counts from 0, in the order of the array's own indices.
  template <detail::FileValue A>
  void write_all(const A& array, const std::string& name, const std::vector<MPI_Offset>& start) {
    stage_out(array, [&](const detail::HostValues& values) {
      transfer_together(name, values, detail::as_in_file<A>(start), true);
    });
  }
  template <detail::FileValue A>
  void read_all(const A& array, const std::string& name, const std::vector<MPI_Offset>& start) {
    stage_in(array, [&](const detail::HostValues& values) {
      transfer_together(name, values, detail::as_in_file<A>(start), false);
    });
  }

  /// Between these two, any one rank may write() or read() a scalar or a whole array.
  void begin_indep_data();
  void end_indep_data();

  /// One rank writes or reads a whole variable, after begin_indep_data().
  template <detail::FileValue A> void write(const A& source, const std::string& name) {
    stage_out(source,
              [&](const detail::HostValues& values) { transfer_alone(name, values, true); });
  }
  template <class Target> void read(Target&& target, const std::string& name) {
    stage_in(target,
             [&](const detail::HostValues& values) { transfer_alone(name, values, false); });
  }

private:
  detail::ParallelFile& parallel() const;
  void transfer_together(const std::string& name, const detail::HostValues& values,
                         const std::vector<MPI_Offset>& start, bool writing);
  void transfer_alone(const std::string& name, const detail::HostValues& values, bool writing);

  MPI_Comm comm_;
};

}  // namespace squall
