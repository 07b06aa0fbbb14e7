#include <squall/io/simple/simple_pnetcdf.hpp>

#include <squall/io/detail/netcdf_types.hpp>
#include <squall/io/netcdf.hpp>

#include <algorithm>
#include <filesystem>

namespace squall {
namespace detail {

/// Adds to a NetcdfFile PnetCDF's independent mode, and attributes of every type.
class ParallelFile : public OpenFile {
public:
  enum class Phase : std::uint8_t { defining, collective, independent };

  ParallelFile(MPI_Comm comm, const std::string& path, NetcdfFile::Mode mode, int create_flags,
               MPI_Info info)
      : OpenFile(path),
        file_(Communicator(comm), path, mode, create_flags, info),
        is_new_or_changed_(mode != NetcdfFile::Mode::read) {
    if (mode != NetcdfFile::Mode::create) file_.require_whole();
  }

  const Communicator& comm() const { return file_.comm_; }
  bool is_independent() const { return independent_; }

  void enter(Phase phase) {
    const bool independent = phase == Phase::independent;
    if (independent_ && !independent) file_.agree(ncmpi_end_indep_data(file_.id_), "flush");
    file_.set_defining(phase == Phase::defining);
    if (independent && !independent_) file_.agree(ncmpi_begin_indep_data(file_.id_), "flush");
    independent_ = independent;
  }

  std::optional<Dimension> dimension(const std::string& name) const override {
    int id = 0;
    int unlimited = -1;
    if (ncmpi_inq_dimid(file_.id_, name.c_str(), &id) != NC_NOERR) return std::nullopt;
    file_.check(ncmpi_inq_unlimdim(file_.id_, &unlimited), "read");
    return {{id, file_.dimension(name).value_or(0), id == unlimited}};
  }

  std::optional<VariableLayout> variable(const std::string& name) const override {
    int id = 0;
    nc_type type = NC_NAT;
    if (ncmpi_inq_varid(file_.id_, name.c_str(), &id) != NC_NOERR) return std::nullopt;
    file_.check(ncmpi_inq_vartype(file_.id_, id, &type), "read");
    return {{id, StoredType(type), file_.dimensions_of(name), file_.whole(name).count}};
  }

  std::optional<TypedValues> attribute(int variable, const std::string& name) const override {
    nc_type type = NC_NAT;
    MPI_Offset count = 0;
    if (ncmpi_inq_att(file_.id_, variable, name.c_str(), &type, &count) != NC_NOERR)
      return std::nullopt;
    TypedValues values{StoredType(type), static_cast<std::size_t>(count),
                       std::string(count * bytes_of(type), '\0')};
    file_.check(ncmpi_get_att(file_.id_, variable, name.c_str(), values.bytes.data()), "read");
    return values;
  }

  void add_dimension(const std::string& name, std::int64_t length) override {
    enter(Phase::defining);
    file_.add_dimension(name, length);
  }

  void add_variable(const std::string& name, StoredType type,
                    const std::vector<std::string>& dimensions) override {
    enter(Phase::defining);
    file_.add_variable(name, mpi_type_of(type), dimensions);
  }

  void set_attribute(int variable, const std::string& name, const TypedValues& values) override {
    enter(Phase::defining);
    file_.agree(ncmpi_put_att(file_.id_, variable, name.c_str(), static_cast<nc_type>(values.type),
                              static_cast<MPI_Offset>(values.count), values.bytes.data()),
                "add the attribute \"" + name + "\" to");
  }

  void transfer(const std::string& name, const Slab& slab, void* values, StoredType type,
                bool writing) override {
    if (!independent_)
      return file_.transfer(name, slab, {0, slab.size()}, values, mpi_type_of(type), writing);
    auto* next = static_cast<char*>(values);
    for (const Slab& piece : cut_slab(slab, {0, slab.size()}, most_values_a_call)) {
      transfer_piece(name, piece, next, type, writing);
      next += piece.size() * bytes_of(static_cast<int>(type));
    }
  }

  bool has_unlimited() const override {
    int unlimited = -1;
    file_.check(ncmpi_inq_unlimdim(file_.id_, &unlimited), "read");
    return unlimited >= 0;
  }

  void all_succeed(const std::function<void()>& work) const override {
    independent_ ? work() : comm().all_succeed(work);
  }

  /// PnetCDF leaves a file short if its last variable was never written, and it would then be taken
  /// for one that has been cut off.
  void close() override {
    if (!is_new_or_changed_) return file_.close();
    enter(Phase::collective);
    const auto bytes = static_cast<std::uintmax_t>(file_.declared_bytes());
    file_.close();
    comm().on_root([&] {
      std::error_code is_no_plain_path;
      if (std::filesystem::file_size(path, is_no_plain_path) < bytes)
        std::filesystem::resize_file(path, bytes);
    });
  }

private:
  /// As in a NetcdfFile, a write is read back, since MPI-IO may not report one that falls short.
  void transfer_piece(const std::string& name, const Slab& piece, char* values, StoredType type,
                      bool writing) {
    const std::string action = writing ? "write \"" + name + "\" to" : "read \"" + name + "\" from";
    const std::vector<MPI_Offset> start(piece.start.begin(), piece.start.end());
    const std::vector<MPI_Offset> count(piece.count.begin(), piece.count.end());
    const auto call = [&](auto function, char* memory) {
      file_.check(function(file_.id_, file_.variable_id(name), start.data(), count.data(), memory,
                           piece.size(), mpi_type_of(type)),
                  action);
    };
    if (!writing) return call(ncmpi_get_vara, values);
    call(ncmpi_put_vara, values);
    std::vector<char> found(piece.size() * bytes_of(static_cast<int>(type)));
    call(ncmpi_get_vara, found.data());
    require(std::equal(found.begin(), found.end(), values), "cannot ", action, " ", path,
            ": not all of it has reached the file; the disk or the quota may be full");
  }

  NetcdfFile file_;
  bool is_new_or_changed_;
  bool independent_ = false;
};

}  // namespace detail

using Phase = detail::ParallelFile::Phase;

detail::ParallelFile& SimplePNetCDF::parallel() const {
  return static_cast<detail::ParallelFile&>(file());
}

void SimplePNetCDF::open(const std::string& path, int flags, MPI_Info info) {
  close();
  const auto mode = (flags & NC_WRITE) != 0 ? NetcdfFile::Mode::append : NetcdfFile::Mode::read;
  file_ = std::make_unique<detail::ParallelFile>(comm_, path, mode, 0, info);
}

void SimplePNetCDF::create(const std::string& path, int flags, MPI_Info info) {
  close();
  file_ =
      std::make_unique<detail::ParallelFile>(comm_, path, NetcdfFile::Mode::create, flags, info);
}

void SimplePNetCDF::redef() { parallel().enter(Phase::defining); }
void SimplePNetCDF::enddef() { parallel().enter(Phase::collective); }
void SimplePNetCDF::begin_indep_data() { parallel().enter(Phase::independent); }
void SimplePNetCDF::end_indep_data() { parallel().enter(Phase::collective); }

void SimplePNetCDF::transfer_together(const std::string& name, const detail::HostValues& values,
                                      const std::vector<MPI_Offset>& start, bool writing) {
  parallel().enter(Phase::collective);
  Slab slab;
  parallel().comm().all_succeed([&] {
    slab = place(name, values, std::vector<std::int64_t>(start.begin(), start.end()), writing);
  });
  transfer(name, slab, values, writing);
}

void SimplePNetCDF::transfer_alone(const std::string& name, const detail::HostValues& values,
                                   bool writing) {
  require(parallel().is_independent(), "one rank can ", writing ? "write" : "read", " \"", name,
          "\" only between begin_indep_data and end_indep_data");
  transfer(name, place(name, values, std::nullopt, writing), values, writing);
}

}  // namespace squall
