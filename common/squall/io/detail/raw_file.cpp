#include <squall/io/detail/raw_file.hpp>

#include <squall/comm/detail/duplicate.hpp>

#include <optional>

namespace squall::detail {
namespace {

/// The place of the box's first value in its variable, if the box is one run of values.
std::optional<std::int64_t> start_of_run(const RawBox& where) {
  std::int64_t first = 0;
  std::int64_t last = 0;
  for (std::size_t d = 0; d < where.lengths.size() && where.size > 0; ++d) {
    first = first * where.lengths[d] + where.box.start[d];
    last = last * where.lengths[d] + where.box.start[d] + where.box.count[d] - 1;
  }
  return where.size == 0 || last - first + 1 == where.size ? std::optional(first) : std::nullopt;
}

std::vector<int> as_counts(const std::vector<std::int64_t>& values) {
  std::vector<int> counts(values.size());
  for (std::size_t d = 0; d < counts.size(); ++d) counts[d] = mpi_count(values[d]);
  return counts;
}

}  // namespace

RawFile::RawFile(Communicator comm, const char* name, bool is_writable) : comm_(std::move(comm)) {
  if (MPI_File_open(comm_.duplicate().get(), name, is_writable ? MPI_MODE_RDWR : MPI_MODE_RDONLY,
                    MPI_INFO_NULL, &handle_) != MPI_SUCCESS)
    handle_ = MPI_FILE_NULL;
}

bool RawFile::write(const RawBox& where, const void* values) {
  is_dirty_ = true;
  return move(where, const_cast<void*>(values), true);
}

bool RawFile::read(const RawBox& where, void* values) { return move(where, values, false); }

bool RawFile::move(const RawBox& where, void* values, bool writing) {
  const std::optional<std::int64_t> first = start_of_run(where);
  if (comm_.any(!first) || !first) return move_scattered(where, values, writing);
  if (std::exchange(has_view_, false) &&
      MPI_File_set_view(handle_, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL) != MPI_SUCCESS)
    return false;
  if (where.size == 0) return true;
  const MPI_Offset offset = where.offset + *first * where.value_bytes;
  const int bytes = mpi_count(where.size * where.value_bytes);
  MPI_Status status{};
  int moved = 0;
  return (writing ? MPI_File_write_at(handle_, offset, values, bytes, MPI_BYTE, &status)
                  : MPI_File_read_at(handle_, offset, values, bytes, MPI_BYTE, &status)) ==
             MPI_SUCCESS &&
         MPI_Get_count(&status, MPI_BYTE, &moved) == MPI_SUCCESS && moved == bytes;
}

/// MPI-IO joins the ranks' pieces into long runs.
bool RawFile::move_scattered(const RawBox& where, void* values, bool writing) {
  MPI_Datatype word = where.value_bytes == 8 ? MPI_UINT64_T : MPI_UINT32_T;
  MPI_Datatype view = word;
  if (where.size > 0) {
    check_mpi(
        MPI_Type_create_subarray(mpi_count(std::ssize(where.lengths)),
                                 as_counts(where.lengths).data(), as_counts(where.box.count).data(),
                                 as_counts(where.box.start).data(), MPI_ORDER_C, word, &view),
        "MPI_Type_create_subarray");
    check_mpi(MPI_Type_commit(&view), "MPI_Type_commit");
  }
  has_view_ = true;
  const bool is_set = MPI_File_set_view(handle_, where.size > 0 ? where.offset : 0, word, view,
                                        "native", MPI_INFO_NULL) == MPI_SUCCESS;
  const int count = is_set ? mpi_count(where.size) : 0;
  const int status = writing
                         ? MPI_File_write_at_all(handle_, 0, values, count, word, MPI_STATUS_IGNORE)
                         : MPI_File_read_at_all(handle_, 0, values, count, word, MPI_STATUS_IGNORE);
  if (where.size > 0) MPI_Type_free(&view);
  return is_set && status == MPI_SUCCESS;
}

bool RawFile::sync() {
  return !std::exchange(is_dirty_, false) || MPI_File_sync(handle_) == MPI_SUCCESS;
}

bool RawFile::close() { return !is_open() || MPI_File_close(&handle_) == MPI_SUCCESS; }

}  // namespace squall::detail
