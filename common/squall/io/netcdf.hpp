#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/io/detail/encoding.hpp>
#include <squall/io/detail/mpi_name.hpp>
#include <squall/io/slab.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace squall {
namespace detail {
class ParallelFile;
class RawFile;
struct RawBox;
}  // namespace detail

/// What NetcdfFile throws for a file in the NetCDF-4 format. A VariableReader may still read it.
class Netcdf4Error : public SharedError {
public:
  using SharedError::SharedError;
};

/// A NetCDF file that all ranks of a communicator have open, through PnetCDF. Members that change
/// or read data are collective, and a failure on any rank throws on all. Data is in host memory.
/// MPI-IO does not report every write that falls short, so each write is read back and compared.
class NetcdfFile {
public:
  /// What may be done to the file.
  enum class Mode : std::uint8_t {
    read,
    append,
    create,  ///< in CDF-5 format, replacing any file of that name
  };

  /// In place of a length, for the dimension along which records are added.
  static constexpr std::int64_t unlimited = 0;
  /// In place of a variable's name, for the attributes of the file itself.
  static constexpr const char* global = "";

  /// Collective. Opens or creates the file, or throws an Error that names it.
  NetcdfFile(Communicator comm, std::string path, Mode mode);
  /// With PnetCDF's own flags for creating a file, and hints for MPI-IO. The format is CDF-5 unless
  /// the flags name another.
  NetcdfFile(Communicator comm, std::string path, Mode mode, int create_flags,
             MPI_Info given_hints);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  /// The ranks that have it open.
  const Communicator& comm() const { return comm_; }

  /// Defines a dimension, whose length may be `unlimited`.
  void add_dimension(const std::string& name, std::int64_t length);

  /// Dimensions are given slowest first.
  template <class T>
  void add_variable(const std::string& name, const std::vector<std::string>& dimensions) {
    add_variable(name, mpi_type<T>(), dimensions);
  }

  /// Sets an attribute of a variable, or with `global` one of the file.
  void set_attribute(const std::string& variable, const std::string& name,
                     const std::string& value);
  void set_attribute(const std::string& variable, const std::string& name, double value);
  /// The attribute, if there is one of that name and kind.
  std::optional<std::string> text_attribute(const std::string& variable,
                                            const std::string& name) const;
  std::optional<double> number_attribute(const std::string& variable,
                                         const std::string& name) const;

  /// The length of a dimension, if there is one of that name.
  std::optional<std::int64_t> dimension(const std::string& name) const;
  /// The names of all variables.
  std::vector<std::string> variables() const;
  /// All of a variable. Throws, listing the variables, if there is none of that name.
  Slab whole(const std::string& variable) const;

  /// The names of a variable's dimensions, slowest first.
  std::vector<std::string> dimensions_of(const std::string& variable) const;
  /// Whether a variable grows along the unlimited dimension.
  bool has_records(const std::string& variable) const;
  /// A variable's type, and all of its attributes. The file itself has the type `none`.
  StoredVariable describe(const std::string& variable) const;

  /// Throws unless the file has room to grow to this many records.
  void reserve_records(std::int64_t count);

  /// From now on, writes are not read back. This is for a caller that times them.
  void trust_writes() { reads_back_ = false; }

  /// Writes this rank's box, which may be empty and may be of any size.
  template <class T> void write(const std::string& variable, const Slab& slab, const T* values) {
    transfer(variable, slab, {0, slab.size()}, const_cast<T*>(values), mpi_type<T>(), true);
  }

  /// Reads this rank's box as it is stored, converting the values to T.
  template <class T> void read(const std::string& variable, const Slab& slab, T* values) {
    transfer(variable, slab, {0, slab.size()}, values, mpi_type<T>(), false);
  }

  /// The same two for a variable of floats or doubles, with the big-endian bytes that the file
  /// holds. They are about twice as fast. A record must exist already, and a box must lie within
  /// one.
  void write_as_stored(const std::string& variable, const Slab& slab, const void* bytes);
  void read_as_stored(const std::string& variable, const Slab& slab, void* bytes);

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
  friend class detail::ParallelFile;

  void add_variable(const std::string& name, MPI_Datatype type,
                    const std::vector<std::string>& dimensions);
  // In these, a `type` of MPI_DATATYPE_NULL stands for the values as they are stored.
  void transfer(const std::string& variable, const Slab& slab, Interval run, void* values,
                MPI_Datatype type, bool writing);
  void write_piece(const std::string& variable, const Slab& piece, std::int64_t size,
                   const void* values, MPI_Datatype type);
  bool holds(const std::string& variable, const Slab& piece, std::int64_t size, const void* values,
             MPI_Datatype type);
  int get_piece(const std::string& variable, const Slab& piece, std::int64_t size, void* values,
                MPI_Datatype type);
  int value_bytes(const std::string& variable, MPI_Datatype type) const;
  detail::RawBox raw_box(const std::string& variable, const Slab& piece, std::int64_t size) const;
  detail::RawFile& raw();
  double offset_of(const std::string& variable, const std::vector<std::int64_t>& index) const;
  std::int64_t bytes_with_records(std::optional<std::int64_t> records) const;
  void make_room(std::int64_t first, std::int64_t end) const;
  void set_defining(bool defining);
  int variable_id(const std::string& name) const;
  void check(int status, const std::string& action) const;
  void agree(int status, const std::string& action) const;

  Communicator comm_;
  std::string path_;
  int id_ = -1;
  bool defining_;
  bool is_writable_;
  bool reads_back_ = true;
  std::optional<detail::MpiName> mpi_name_;
  std::unique_ptr<detail::RawFile> raw_;
  std::vector<char> read_back_;
};

/// The first line of PnetCDF's description of itself.
std::string pnetcdf_version();

}  // namespace squall
