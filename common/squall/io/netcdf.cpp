#include <squall/io/netcdf.hpp>

#include <squall/comm/detail/duplicate.hpp>
#include <squall/io/detail/background.hpp>
#include <squall/io/detail/netcdf_types.hpp>
#include <squall/io/detail/raw_file.hpp>
#include <squall/io/files.hpp>

#include <pnetcdf.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <utility>

namespace squall {

NetcdfFile::NetcdfFile(Communicator comm, std::string path, Mode mode)
    : NetcdfFile(std::move(comm), std::move(path), mode, NC_CLOBBER, MPI_INFO_NULL) {}

NetcdfFile::NetcdfFile(Communicator comm, std::string path, Mode mode, int create_flags,
                       MPI_Info given_hints)
    : comm_(std::move(comm)),
      path_(std::move(path)),
      defining_(mode == Mode::create),
      is_writable_(mode != Mode::read) {
  detail::BackgroundWriter::wait_for_all();
  MPI_Comm ranks = comm_.duplicate().get();
  comm_.on_root([&] {
    if (mode != Mode::read) require_writable("NetCDF file", path_);
    require((create_flags & NC_NOCLOBBER) == 0 || !std::filesystem::exists(path_),
            "cannot create the NetCDF file ", path_, ": it exists already");
    if (mode == Mode::create) return;
    require_readable("NetCDF file", path_);
    require(!std::filesystem::is_empty(path_), "cannot read the NetCDF file ", path_,
            ": it is empty");
  });
  const char* const name = mpi_name_.emplace(comm_, path_, mode == Mode::create).c_str();
  // A PnetCDF with a driver for NetCDF-4 would open such a file, but cannot say where its data lie.
  int format = NC_FORMAT_UNKNOWN;
  if (mode != Mode::create && comm_.is_root()) ncmpi_inq_file_format(name, &format);
  const auto refuse_netcdf4_if = [&](bool is_netcdf4) {
    if (!comm_.any(is_netcdf4)) return;
    throw Netcdf4Error(
        text("cannot open ", path_, ": it is NetCDF-4; convert it with nccopy -k cdf5"));
  };
  refuse_netcdf4_if(format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC);
  MPI_Info hints = MPI_INFO_NULL;
  given_hints == MPI_INFO_NULL ? MPI_Info_create(&hints) : MPI_Info_dup(given_hints, &hints);
  MPI_Info_set(hints, "nc_in_place_swap", "disable");  // The caller's values may be const.
  create_flags &= ~NC_NOCLOBBER;                       // An MpiName may have made the file by now.
  if ((create_flags & (NC_64BIT_OFFSET | NC_NETCDF4)) == 0) create_flags |= NC_64BIT_DATA;
  const int status =
      mode == Mode::create
          ? ncmpi_create(ranks, name, create_flags, hints, &id_)
          : ncmpi_open(ranks, name, mode == Mode::read ? NC_NOWRITE : NC_WRITE, hints, &id_);
  MPI_Info_free(&hints);
  refuse_netcdf4_if(status == NC_ENOTBUILT);
  agree(status, "open");
}

NetcdfFile::~NetcdfFile() {
  // Closing is collective. If this rank alone is failing, it must get on to say so.
  const bool alone =
      std::uncaught_exceptions() > 0 && !SharedError::in_flight() && comm_.size() > 1;
  if (id_ < 0 || alone) return;
  detail::BackgroundWriter::wait_for_all();
  if (raw_) raw_->close();
  ncmpi_close(id_);
}

void NetcdfFile::check(int status, const std::string& action) const {
  if (status == NC_NOERR) return;
  const bool is_vague = status == NC_EFILE || status == NC_EWRITE;
  const bool is_write = action.starts_with("write") || action == "flush" || action == "close";
  fail("cannot ", action, " ", path_, ": ", ncmpi_strerror(status),
       is_vague && is_write ? "; the disk or the quota may be full" : "");
}

void NetcdfFile::agree(int status, const std::string& action) const {
  // After an error on one rank, PnetCDF may leave the others waiting for it for ever. That rank
  // must then fail alone, so that its program can end the job.
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(10);
  MPI_Request all_here = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(comm_.duplicate().get(), &all_here), "MPI_Ibarrier");
  for (int done = 0; status != NC_NOERR && done == 0;) {
    if (Clock::now() > deadline) check(status, action);
    check_mpi(MPI_Test(&all_here, &done, MPI_STATUS_IGNORE), "MPI_Test");
  }
  {
    const Communicator::Waiting waiting(comm_);
    check_mpi(MPI_Wait(&all_here, MPI_STATUS_IGNORE), "MPI_Wait");
  }
  comm_.all_succeed([&] { check(status, action); });
}

void NetcdfFile::set_defining(bool defining) {
  if (defining == defining_) return;
  if (defining && raw_) sync();  // A larger header has PnetCDF move the data.
  const int status = defining ? ncmpi_redef(id_) : ncmpi_enddef(id_);
  defining_ = defining;
  MPI_Offset header = 0;
  ncmpi_inq_header_size(id_, &header);
  agree(status, "write the header of");
  if (!defining) make_room(0, header);  // If the header was cut short, this finds out why.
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
  agree(ncmpi_def_var(id_, name.c_str(), detail::netcdf_type(type), static_cast<int>(ids.size()),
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

std::vector<std::string> NetcdfFile::dimensions_of(const std::string& variable) const {
  const int id = variable_id(variable);
  int rank = 0;
  check(ncmpi_inq_varndims(id_, id, &rank), "read");
  std::vector<int> dimensions(rank);
  check(ncmpi_inq_vardimid(id_, id, dimensions.data()), "read");
  std::vector<std::string> names;
  for (const int dimension : dimensions) {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(ncmpi_inq_dimname(id_, dimension, name.data()), "read");
    names.emplace_back(name.data());
  }
  return names;
}

Slab NetcdfFile::whole(const std::string& variable) const {
  Slab slab;
  for (const std::string& name : dimensions_of(variable))
    slab.count.push_back(dimension(name).value_or(0));
  slab.start.resize(slab.count.size());
  return slab;
}

bool NetcdfFile::has_records(const std::string& variable) const {
  const std::vector<std::string> names = dimensions_of(variable);
  int growing = -1;
  int first = -1;
  check(ncmpi_inq_unlimdim(id_, &growing), "read");
  return !names.empty() && ncmpi_inq_dimid(id_, names[0].c_str(), &first) == NC_NOERR &&
         first == growing;
}

StoredVariable NetcdfFile::describe(const std::string& variable) const {
  const int id = variable_id(variable);
  nc_type type = NC_NAT;
  int count = 0;
  check(id == NC_GLOBAL ? ncmpi_inq_natts(id_, &count)
                        : ncmpi_inq_var(id_, id, nullptr, &type, nullptr, nullptr, &count),
        "read");
  StoredVariable stored{StoredType(type), {}};
  for (int number = 0; number < count; ++number) {
    std::array<char, NC_MAX_NAME + 1> name{};
    MPI_Offset length = 0;
    check(ncmpi_inq_attname(id_, id, number, name.data()), "read");
    check(ncmpi_inq_att(id_, id, name.data(), &type, &length), "read");
    Attribute& attribute = stored.attributes[name.data()];
    attribute.type = StoredType(type);
    if (type == NC_CHAR) {
      attribute.words = text_attribute(variable, name.data()).value_or("");
    } else {
      attribute.numbers.resize(length);
      check(ncmpi_get_att_double(id_, id, name.data(), attribute.numbers.data()), "read");
    }
  }
  return stored;
}

void NetcdfFile::sync() {
  set_defining(false);
  if (raw_) agree(raw_->sync() ? NC_NOERR : NC_EWRITE, "flush");
  agree(ncmpi_sync(id_), "flush");
}

void NetcdfFile::close() {
  if (id_ < 0) return;
  detail::BackgroundWriter::wait_for_all();
  const bool raw_has_closed = !raw_ || raw_->close();
  const int status = ncmpi_close(std::exchange(id_, -1));
  agree(raw_has_closed ? status : NC_EWRITE, "close");
}

std::string pnetcdf_version() {
  const std::string full = ncmpi_inq_libvers();
  return full.substr(0, full.find(' '));
}

}  // namespace squall
