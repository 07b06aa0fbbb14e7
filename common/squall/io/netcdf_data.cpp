// The members of NetcdfFile that move data, and that know where it lies in the file.

#include <squall/io/detail/netcdf_types.hpp>
#include <squall/io/detail/put_box.hpp>
#include <squall/io/detail/raw_file.hpp>
#include <squall/io/files.hpp>
#include <squall/io/netcdf.hpp>

#include <pnetcdf.h>

#include <algorithm>
#include <filesystem>

namespace squall {
namespace {

std::vector<MPI_Offset> offsets(const std::vector<std::int64_t>& values) {
  return {values.begin(), values.end()};
}

std::vector<std::int64_t> last_index(Slab slab) {
  for (std::size_t d = 0; d < slab.count.size(); ++d) slab.start[d] += slab.count[d] - 1;
  return slab.start;
}

bool overlap(const Slab& a, const Slab& b) {
  for (std::size_t d = 0; d < a.count.size(); ++d) {
    if (a.start[d] >= b.start[d] + b.count[d] || b.start[d] >= a.start[d] + a.count[d])
      return false;
  }
  return true;
}

/// Collective. Where ranks have written the same place, only one of them need find its values.
bool was_overwritten(const Communicator& comm, const Slab& piece, bool found) {
  const auto starts = comm.all_gather(piece.start);
  const auto counts = comm.all_gather(piece.count);
  const std::vector<int> winners = comm.all_gather(found ? 1 : 0);
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (winners[rank] == 1 && overlap(piece, {starts[rank], counts[rank]})) return true;
  }
  return false;
}

}  // namespace

/// It is a double because a damaged header may claim more than 64 bits hold.
double NetcdfFile::offset_of(const std::string& variable,
                             const std::vector<std::int64_t>& index) const {
  MPI_Offset begin = 0;
  MPI_Offset record_bytes = 0;
  nc_type type = NC_NAT;
  check(ncmpi_inq_varoffset(id_, variable_id(variable), &begin), "read");
  check(ncmpi_inq_vartype(id_, variable_id(variable), &type), "read");
  check(ncmpi_inq_recsize(id_, &record_bytes), "read");
  const std::vector<std::int64_t> lengths = whole(variable).count;
  auto offset = static_cast<double>(begin);
  double stride = detail::bytes_of(type);
  for (auto d = std::ssize(index) - 1; d >= 0; --d) {
    if (d == 0 && has_records(variable)) stride = static_cast<double>(record_bytes);
    offset += static_cast<double>(index[d]) * stride;
    stride *= static_cast<double>(lengths[d]);
  }
  return offset;
}

std::int64_t NetcdfFile::bytes_with_records(std::optional<std::int64_t> records) const {
  double end = 0;
  for (const std::string& name : variables()) {
    Slab slab = whole(name);
    if (has_records(name)) slab.count[0] = records.value_or(slab.count[0]);
    if (has_records(name) && slab.count[0] == 0) continue;
    nc_type type = NC_NAT;
    check(ncmpi_inq_vartype(id_, variable_id(name), &type), "read");
    end = std::max(end, offset_of(name, last_index(slab)) + detail::bytes_of(type));
  }
  return static_cast<std::int64_t>(std::min(end, 0x1p62));
}

std::int64_t NetcdfFile::declared_bytes() const { return bytes_with_records(std::nullopt); }

void NetcdfFile::require_whole() const {
  comm_.on_root([&] {
    const auto actual = static_cast<std::int64_t>(std::filesystem::file_size(path_));
    require(actual >= declared_bytes(), path_, " is truncated: it has ", actual, " of ",
            declared_bytes(), " bytes");
  });
}

/// Any rank may write on behalf of the others, and one whose write fails may leave them waiting.
/// So the usual causes are ruled out first.
void NetcdfFile::make_room(std::int64_t first, std::int64_t end) const {
  comm_.all_succeed([&] {
    require_size_allowed("NetCDF file", path_, static_cast<double>(end));
    if (comm_.is_root()) set_space_aside("NetCDF file", path_, first, end);
  });
}

void NetcdfFile::reserve_records(std::int64_t count) {
  set_defining(false);
  make_room(declared_bytes(), bytes_with_records(count));
}

detail::RawFile& NetcdfFile::raw() {
  if (!raw_ && mpi_name_) {
    auto opened = std::make_unique<detail::RawFile>(comm_, mpi_name_->c_str(), is_writable_);
    agree(opened->is_open() ? NC_NOERR : NC_EFILE, "open");
    raw_ = std::move(opened);
  }
  return *raw_;
}

int NetcdfFile::value_bytes(const std::string& variable, MPI_Datatype type) const {
  nc_type stored = NC_NAT;
  check(ncmpi_inq_vartype(id_, variable_id(variable), &stored), "read");
  return detail::bytes_of(type == MPI_DATATYPE_NULL ? stored : detail::netcdf_type(type));
}

detail::RawBox NetcdfFile::raw_box(const std::string& variable, const Slab& piece,
                                   std::int64_t size) const {
  detail::RawBox where{0, whole(variable).count, piece, size,
                       value_bytes(variable, MPI_DATATYPE_NULL)};
  std::vector<std::int64_t> origin(piece.start.size());
  if (has_records(variable)) {
    origin[0] = piece.start[0];
    for (auto* const list : {&where.lengths, &where.box.start, &where.box.count})
      list->erase(list->begin());
  }
  where.offset = static_cast<std::int64_t>(offset_of(variable, origin));
  return where;
}

int NetcdfFile::get_piece(const std::string& variable, const Slab& piece, std::int64_t size,
                          void* values, MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL)
    return raw().read(raw_box(variable, piece, size), values) ? NC_NOERR : NC_EREAD;
  return ncmpi_get_vara_all(id_, variable_id(variable), offsets(piece.start).data(),
                            offsets(piece.count).data(), values, size, type);
}

bool NetcdfFile::holds(const std::string& variable, const Slab& piece, std::int64_t size,
                       const void* values, MPI_Datatype type) {
  const auto* const written = static_cast<const char*>(values);
  read_back_.resize(size * value_bytes(variable, type));
  if (size > 0)
    read_back_.back() = static_cast<char>(~written[read_back_.size() - 1]);  // for a short read
  return get_piece(variable, piece, size, read_back_.data(), type) == NC_NOERR &&
         std::equal(read_back_.begin(), read_back_.end(), written);
}

void NetcdfFile::write_piece(const std::string& variable, const Slab& piece, std::int64_t size,
                             const void* values, MPI_Datatype type) {
  const int id = variable_id(variable);
  nc_type stored = NC_NAT;
  check(ncmpi_inq_vartype(id_, id, &stored), "read");
  const double first = size > 0 ? offset_of(variable, piece.start) : 0x1p62;
  const double end =
      size > 0 ? offset_of(variable, last_index(piece)) + detail::bytes_of(stored) : 0;
  const auto whole_number = [](double offset) {
    return static_cast<std::int64_t>(std::clamp(offset, 0.0, 0x1p62));
  };
  const std::int64_t first_of_all = whole_number(comm_.min(first));
  make_room(first_of_all, whole_number(comm_.max(end)));

  const bool is_raw = type == MPI_DATATYPE_NULL;
  const int status = !is_raw ? detail::put_box(id_, id, offsets(piece.start).data(),
                                               offsets(piece.count).data(), values, size, type)
                     : raw().write(raw_box(variable, piece, size), values) ? NC_NOERR
                                                                           : NC_EWRITE;
  agree(status, "write \"" + variable + "\" to");
  if (is_raw) start_flushing(path_, whole_number(first), whole_number(end));
  if (!reads_back_ || (!is_raw && stored != detail::netcdf_type(type)))
    return;  // A conversion may round.
  if (!comm_.any(!holds(variable, piece, size, values, type))) return;

  sync();  // Only after this must one host see what another has written.
  const bool found = holds(variable, piece, size, values, type);
  const bool overwritten = was_overwritten(comm_, piece, found && size > 0);
  comm_.all_succeed([&] {
    require(found || overwritten, "cannot write \"", variable, "\" to ", path_,
            ": not all of it has reached the file; the disk or the quota may be full");
  });
}

void NetcdfFile::transfer(const std::string& variable, const Slab& slab, Interval run, void* values,
                          MPI_Datatype type, bool writing) {
  set_defining(false);
  const std::vector<std::int64_t> lengths = whole(variable).count;
  const std::size_t rank = lengths.size();
  comm_.all_succeed([&] {
    require(slab.start.size() == rank && slab.count.size() == rank, "\"", variable, "\" in ", path_,
            " has ", rank, " dimensions, not ", slab.count.size());
    if (type != MPI_DATATYPE_NULL) return;
    const StoredType stored = describe(variable).type;
    bool fits = (stored == StoredType::float32 || stored == StoredType::float64) &&
                !(has_records(variable) && slab.count[0] > 1);
    for (std::size_t d = 0; d < rank && slab.size() > 0; ++d)
      fits = fits && slab.start[d] >= 0 && slab.start[d] + slab.count[d] <= lengths[d];
    require(fits, "that box of \"", variable, "\" in ", path_, " cannot be moved as it is stored");
  });

  // Every rank makes every call, with an empty box when it has run out of pieces.
  std::vector<Slab> pieces = cut_slab(slab, run, detail::most_values_a_call);
  const std::size_t own_pieces = pieces.size();
  pieces.resize(comm_.max(own_pieces),
                {std::vector<std::int64_t>(rank), std::vector<std::int64_t>(rank)});
  auto* next = static_cast<char*>(values);
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const std::int64_t size = p < own_pieces ? pieces[p].size() : 0;
    if (writing) {
      write_piece(variable, pieces[p], size, next, type);
    } else {
      agree(get_piece(variable, pieces[p], size, next, type), "read \"" + variable + "\" from");
    }
    next += size * value_bytes(variable, type);
  }
}

void NetcdfFile::write_as_stored(const std::string& variable, const Slab& slab, const void* bytes) {
  transfer(variable, slab, {0, slab.size()}, const_cast<void*>(bytes), MPI_DATATYPE_NULL, true);
}

void NetcdfFile::read_as_stored(const std::string& variable, const Slab& slab, void* bytes) {
  transfer(variable, slab, {0, slab.size()}, bytes, MPI_DATATYPE_NULL, false);
}

}  // namespace squall
