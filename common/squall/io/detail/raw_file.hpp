#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/io/slab.hpp>

namespace squall::detail {

/// A box of a variable's values, and where that variable lies in the file.
struct RawBox {
  std::int64_t offset;                ///< of the variable's first value, or of its record's
  std::vector<std::int64_t> lengths;  ///< of the variable, without its records
  Slab box;
  std::int64_t size;  ///< of the box; 0 for a rank that moves nothing
  int value_bytes;
};

/// A second handle of a NetCDF file, through which values move as they are stored. PnetCDF would
/// copy them and swap their bytes on one core, which takes longer than the write. Every member is
/// collective, and says whether it has succeeded on this rank.
class RawFile {
public:
  RawFile(Communicator comm, const char* name, bool is_writable);
  RawFile(const RawFile&) = delete;
  RawFile& operator=(const RawFile&) = delete;
  ~RawFile() = default;

  bool is_open() const { return handle_ != MPI_FILE_NULL; }
  bool write(const RawBox& where, const void* values);
  bool read(const RawBox& where, void* values);
  bool sync();
  /// The destructor cannot do this, since it may run on one rank alone.
  bool close();

private:
  bool move(const RawBox& where, void* values, bool writing);
  bool move_scattered(const RawBox& where, void* values, bool writing);

  Communicator comm_;
  MPI_File handle_ = MPI_FILE_NULL;
  bool has_view_ = false;
  bool is_dirty_ = false;
};

}  // namespace squall::detail
