#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/io/slab.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace squall {

/// A NetCDF file that all ranks of a communicator have open, through PnetCDF. Members that change
/// or read data are collective, and a failure on any rank throws on all. Data is in host memory.
class NetcdfFile {
public:
  enum class Mode : std::uint8_t {
    read,
    append,
    create,  ///< in CDF-5 format, replacing any file of that name
  };

  static constexpr std::int64_t unlimited = 0;
  /// In place of a variable's name, for the attributes of the file itself.
  static constexpr const char* global = "";

  NetcdfFile(Communicator comm, std::string path, Mode mode);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  void add_dimension(const std::string& name, std::int64_t length);

  /// Dimensions are given slowest first.
  template <class T>
  void add_variable(const std::string& name, const std::vector<std::string>& dimensions) {
    add_variable(name, mpi_type<T>(), dimensions);
  }

  void set_attribute(const std::string& variable, const std::string& name,
                     const std::string& value);
  void set_attribute(const std::string& variable, const std::string& name, double value);
  std::optional<std::string> text_attribute(const std::string& variable,
                                            const std::string& name) const;
  std::optional<double> number_attribute(const std::string& variable,
                                         const std::string& name) const;

  std::optional<std::int64_t> dimension(const std::string& name) const;
  std::vector<std::string> variables() const;
  /// All of a variable. Throws, listing the variables, if there is none of that name.
  Slab whole(const std::string& variable) const;

  /// Writes this rank's box, which may be empty and may be of any size.
  template <class T> void write(const std::string& variable, const Slab& slab, const T* values) {
    transfer(variable, slab, {0, slab.size()}, const_cast<T*>(values), mpi_type<T>(), true);
  }

  /// Reads this rank's box, converting the values to T.
  template <class T> void read(const std::string& variable, const Slab& slab, T* values) {
    transfer(variable, slab, {0, slab.size()}, values, mpi_type<T>(), false);
  }

  /// Reads a run of a variable's values in row-major order, whatever its shape.
  template <class T> void read_run(const std::string& variable, Interval run, T* values) {
    transfer(variable, whole(variable), run, values, mpi_type<T>(), false);
  }

  /// Returns when all that every rank has written is on the disk.
  void sync();

  /// The destructor closes too, but cannot report a failure.
  void close();

  /// Throws if the file is shorter than its header says. PnetCDF would read zeros there.
  void require_whole() const;

  /// The bytes that the header says the file holds.
  std::int64_t declared_bytes() const;

private:
  void add_variable(const std::string& name, MPI_Datatype type,
                    const std::vector<std::string>& dimensions);
  void transfer(const std::string& variable, const Slab& slab, Interval run, void* values,
                MPI_Datatype type, bool writing);
  void set_defining(bool defining);
  int variable_id(const std::string& name) const;
  void check(int status, const std::string& action) const;
  void agree(int status, const std::string& action) const;

  Communicator comm_;
  std::string path_;
  int id_ = -1;
  bool defining_;
};

/// The first line of PnetCDF's description of itself.
std::string pnetcdf_version();

}  // namespace squall
