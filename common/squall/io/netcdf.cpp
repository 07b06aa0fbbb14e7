#include <squall/io/netcdf.hpp>

#include <squall/io/files.hpp>

#include <pnetcdf.h>

#include <array>
#include <filesystem>
#include <utility>

namespace squall {
namespace {

/// PnetCDF before 1.13 refuses more than 2 GiB from one rank in one call.
constexpr std::int64_t most_values_a_call = std::int64_t{1} << 27;

nc_type netcdf_type(MPI_Datatype type) {
  const std::array<std::pair<MPI_Datatype, nc_type>, 10> types{
      {{MPI_DOUBLE, NC_DOUBLE},
       {MPI_FLOAT, NC_FLOAT},
       {MPI_SIGNED_CHAR, NC_BYTE},
       {MPI_UNSIGNED_CHAR, NC_UBYTE},
       {MPI_SHORT, NC_SHORT},
       {MPI_UNSIGNED_SHORT, NC_USHORT},
       {MPI_INT, NC_INT},
       {MPI_UNSIGNED, NC_UINT},
       {MPI_LONG_LONG, NC_INT64},
       {MPI_UNSIGNED_LONG_LONG, NC_UINT64}}};
  for (const auto& [mpi, netcdf] : types) {
    if (mpi == type) return netcdf;
  }
  return NC_NAT;
}

std::int64_t bytes_of(nc_type type) {
  if (type == NC_BYTE || type == NC_UBYTE || type == NC_CHAR) return 1;
  if (type == NC_SHORT || type == NC_USHORT) return 2;
  return type == NC_FLOAT || type == NC_INT || type == NC_UINT ? 4 : 8;
}

std::vector<MPI_Offset> offsets(const std::vector<std::int64_t>& values) {
  return {values.begin(), values.end()};
}

}  // namespace

NetcdfFile::NetcdfFile(Communicator comm, std::string path, Mode mode)
    : comm_(std::move(comm)), path_(std::move(path)), defining_(mode == Mode::create) {
  comm_.on_root([&] {
    require(path_.find(':') == std::string::npos, "cannot use the NetCDF file ", path_,
            ": MPI-IO reads a colon in a name as the kind of file system");
    if (mode != Mode::create) require_readable("NetCDF file", path_);
    if (mode != Mode::read) require_writable("NetCDF file", path_);
  });
  MPI_Info hints = MPI_INFO_NULL;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "nc_in_place_swap", "disable");  // The caller's values may be const.
  const int status =
      mode == Mode::create
          ? ncmpi_create(comm_.get(), path_.c_str(), NC_CLOBBER | NC_64BIT_DATA, hints, &id_)
          : ncmpi_open(comm_.get(), path_.c_str(), mode == Mode::read ? NC_NOWRITE : NC_WRITE,
                       hints, &id_);
  MPI_Info_free(&hints);
  comm_.all_succeed([&] {
    require(status != NC_ENOTBUILT, "cannot open ", path_,
            ": it is NetCDF-4; convert it with nccopy -k cdf5");
    check(status, "open");
  });
}

NetcdfFile::~NetcdfFile() {
  // Closing is collective. If this rank alone is failing, it must get on to say so.
  const bool alone =
      std::uncaught_exceptions() > 0 && !SharedError::in_flight() && comm_.size() > 1;
  if (id_ >= 0 && !alone) ncmpi_close(id_);
}

void NetcdfFile::check(int status, const std::string& action) const {
  if (status != NC_NOERR) fail("cannot ", action, " ", path_, ": ", ncmpi_strerror(status));
}

void NetcdfFile::agree(int status, const std::string& action) const {
  comm_.all_succeed([&] { check(status, action); });
}

void NetcdfFile::set_defining(bool defining) {
  if (defining != defining_)
    agree(defining ? ncmpi_redef(id_) : ncmpi_enddef(id_), "write the header of");
  defining_ = defining;
}

int NetcdfFile::variable_id(const std::string& name) const {
  int id = NC_GLOBAL;
  if (name.empty() || ncmpi_inq_varid(id_, name.c_str(), &id) == NC_NOERR) return id;
  std::string known;
  for (const std::string& variable : variables()) known += (known.empty() ? "" : ", ") + variable;
  throw SharedError(text(path_, " has no variable \"", name, "\"; it has: ", known));
}

void NetcdfFile::add_dimension(const std::string& name, std::int64_t length) {
  set_defining(true);
  int id = 0;
  agree(ncmpi_def_dim(id_, name.c_str(), length, &id), "add the dimension \"" + name + "\" to");
}

void NetcdfFile::add_variable(const std::string& name, MPI_Datatype type,
                              const std::vector<std::string>& dimensions) {
  set_defining(true);
  std::vector<int> ids(dimensions.size());
  for (std::size_t d = 0; d < ids.size(); ++d) {
    agree(ncmpi_inq_dimid(id_, dimensions[d].c_str(), &ids[d]),
          "find the dimension \"" + dimensions[d] + "\" in");
  }
  int id = 0;
  agree(ncmpi_def_var(id_, name.c_str(), netcdf_type(type), static_cast<int>(ids.size()),
                      ids.data(), &id),
        "add the variable \"" + name + "\" to");
}

void NetcdfFile::set_attribute(const std::string& variable, const std::string& name,
                               const std::string& value) {
  set_defining(true);
  agree(
      ncmpi_put_att_text(id_, variable_id(variable), name.c_str(), std::ssize(value), value.data()),
      "add an attribute to");
}

void NetcdfFile::set_attribute(const std::string& variable, const std::string& name, double value) {
  set_defining(true);
  agree(ncmpi_put_att_double(id_, variable_id(variable), name.c_str(), NC_DOUBLE, 1, &value),
        "add an attribute to");
}

std::optional<std::string> NetcdfFile::text_attribute(const std::string& variable,
                                                      const std::string& name) const {
  const int id = variable_id(variable);
  MPI_Offset length = 0;
  if (ncmpi_inq_attlen(id_, id, name.c_str(), &length) != NC_NOERR) return std::nullopt;
  std::string value(length, '\0');
  if (ncmpi_get_att_text(id_, id, name.c_str(), value.data()) != NC_NOERR) return std::nullopt;
  return value;
}

std::optional<double> NetcdfFile::number_attribute(const std::string& variable,
                                                   const std::string& name) const {
  const int id = variable_id(variable);
  MPI_Offset length = 0;
  double value = 0;
  const bool found = ncmpi_inq_attlen(id_, id, name.c_str(), &length) == NC_NOERR && length == 1 &&
                     ncmpi_get_att_double(id_, id, name.c_str(), &value) == NC_NOERR;
  return found ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> NetcdfFile::dimension(const std::string& name) const {
  int id = 0;
  MPI_Offset length = 0;
  if (ncmpi_inq_dimid(id_, name.c_str(), &id) != NC_NOERR) return std::nullopt;
  check(ncmpi_inq_dimlen(id_, id, &length), "read");
  return length;
}

std::vector<std::string> NetcdfFile::variables() const {
  int count = 0;
  check(ncmpi_inq_nvars(id_, &count), "read");
  std::vector<std::string> names;
  for (int id = 0; id < count; ++id) {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(ncmpi_inq_varname(id_, id, name.data()), "read");
    names.emplace_back(name.data());
  }
  return names;
}

Slab NetcdfFile::whole(const std::string& variable) const {
  const int id = variable_id(variable);
  int rank = 0;
  check(ncmpi_inq_varndims(id_, id, &rank), "read");
  std::vector<int> dimensions(rank);
  check(ncmpi_inq_vardimid(id_, id, dimensions.data()), "read");
  Slab slab{std::vector<std::int64_t>(rank), {}};
  for (const int dimension : dimensions) {
    MPI_Offset length = 0;
    check(ncmpi_inq_dimlen(id_, dimension, &length), "read");
    slab.count.push_back(length);
  }
  return slab;
}

std::int64_t NetcdfFile::declared_bytes() const {
  int record_dimension = -1;
  MPI_Offset record_bytes = 0;
  check(ncmpi_inq_unlimdim(id_, &record_dimension), "read");
  check(ncmpi_inq_recsize(id_, &record_bytes), "read");
  double end = 0;  // A damaged header may claim more than 64 bits hold.
  for (const std::string& name : variables()) {
    const Slab slab = whole(name);
    std::vector<int> dimensions(slab.count.size());
    nc_type type = NC_NAT;
    MPI_Offset begin = 0;
    check(
        ncmpi_inq_var(id_, variable_id(name), nullptr, &type, nullptr, dimensions.data(), nullptr),
        "read");
    check(ncmpi_inq_varoffset(id_, variable_id(name), &begin), "read");
    const bool records = !dimensions.empty() && dimensions[0] == record_dimension;
    auto bytes = static_cast<double>(bytes_of(type));
    for (std::size_t d = records ? 1 : 0; d < dimensions.size(); ++d)
      bytes *= static_cast<double>(slab.count[d]);
    if (records && slab.count[0] == 0) continue;
    if (records)
      bytes += static_cast<double>(slab.count[0] - 1) * static_cast<double>(record_bytes);
    end = std::max(end, static_cast<double>(begin) + bytes);
  }
  return static_cast<std::int64_t>(std::min(end, 0x1p62));
}

void NetcdfFile::require_whole() const {
  comm_.on_root([&] {
    const auto actual = static_cast<std::int64_t>(std::filesystem::file_size(path_));
    require(actual >= declared_bytes(), path_, " is truncated: it has ", actual, " of ",
            declared_bytes(), " bytes");
  });
}

void NetcdfFile::transfer(const std::string& variable, const Slab& slab, Interval run, void* values,
                          MPI_Datatype type, bool writing) {
  set_defining(false);
  const int id = variable_id(variable);
  const std::size_t rank = whole(variable).count.size();
  comm_.all_succeed([&] {
    require(slab.start.size() == rank && slab.count.size() == rank, "\"", variable, "\" in ", path_,
            " has ", rank, " dimensions, not ", slab.count.size());
  });
  int value_bytes = 0;
  MPI_Type_size(type, &value_bytes);

  // Every rank makes every call, with an empty box when it has run out of pieces.
  std::vector<Slab> pieces = cut_slab(slab, run, most_values_a_call);
  const std::size_t own_pieces = pieces.size();
  pieces.resize(comm_.max(own_pieces),
                {std::vector<std::int64_t>(rank), std::vector<std::int64_t>(rank)});
  auto* next = static_cast<char*>(values);
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const auto start = offsets(pieces[p].start);
    const auto count = offsets(pieces[p].count);
    const std::int64_t size = p < own_pieces ? pieces[p].size() : 0;
    agree(writing ? ncmpi_put_vara_all(id_, id, start.data(), count.data(), next, size, type)
                  : ncmpi_get_vara_all(id_, id, start.data(), count.data(), next, size, type),
          writing ? "write \"" + variable + "\" to" : "read \"" + variable + "\" from");
    next += size * value_bytes;
  }
}

void NetcdfFile::sync() {
  set_defining(false);
  agree(ncmpi_sync(id_), "flush");
}

void NetcdfFile::close() {
  if (id_ >= 0) agree(ncmpi_close(std::exchange(id_, -1)), "close");
}

std::string pnetcdf_version() {
  const std::string full = ncmpi_inq_libvers();
  return full.substr(0, full.find(' '));
}

}  // namespace squall
