// Reads a variable of a NetCDF-4 file, or of any file where MPI is not running. Each rank opens the
// file for itself, so any build of netCDF-C will do.

#include <squall/io/detail/paths.hpp>
#include <squall/io/files.hpp>
#include <squall/io/variable_reader.hpp>
#include <squall/runtime/table.hpp>

#include <netcdf.h>

#include <array>
#include <filesystem>

namespace squall::detail {
namespace {

class Netcdf4Variable {
public:
  explicit Netcdf4Variable(const std::string& path) : path_(path) {
    require_readable("NetCDF file", path);
    check(nc_open(resolved_path(path).c_str(), NC_NOWRITE, &file_));  // It cannot pass for a URL.
    group_ = file_;
  }
  Netcdf4Variable(const Netcdf4Variable&) = delete;
  Netcdf4Variable& operator=(const Netcdf4Variable&) = delete;
  ~Netcdf4Variable() { nc_close(file_); }

  /// netCDF-C reads zeros beyond the end of a classic file. It does not tell the length of the
  /// header, so this misses a file that has lost less than that.
  void require_whole() {
    int format = 0;
    check(nc_inq_format(file_, &format));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
    double bytes = 0;
    for (const std::string& name : variables()) {
      choose(name);
      nc_type type = NC_NAT;
      std::size_t each = 0;
      check(nc_inq_vartype(file_, id_, &type));
      check(nc_inq_type(file_, type, nullptr, &each));
      auto size = static_cast<double>(each);
      for (const std::int64_t length : whole().count) size *= static_cast<double>(length);
      bytes += size;
    }
    id_ = NC_GLOBAL;
    require(static_cast<double>(std::filesystem::file_size(path_)) >= bytes, path_,
            " is truncated");
  }

  void choose(const std::string& name) {
    const std::size_t leaf = name.rfind('/') + 1;
    group_ = file_;
    if ((leaf > 1 && nc_inq_grp_full_ncid(file_, name.substr(0, leaf - 1).c_str(), &group_) != 0) ||
        nc_inq_varid(group_, name.c_str() + leaf, &id_) != NC_NOERR) {
      fail(path_, " has no variable \"", name, "\"; it has: ", comma_list(variables()));
    }
  }

  Slab whole() const {
    Slab slab;
    for (const int dimension : dimension_ids()) {
      std::size_t length = 0;
      check(nc_inq_dimlen(group_, dimension, &length));
      slab.start.push_back(0);
      slab.count.push_back(static_cast<std::int64_t>(length));
    }
    return slab;
  }

  std::vector<std::string> dimensions() const {
    std::vector<std::string> names;
    for (const int dimension : dimension_ids()) {
      std::array<char, NC_MAX_NAME + 1> name{};
      check(nc_inq_dimname(group_, dimension, name.data()));
      names.emplace_back(name.data());
    }
    return names;
  }

  std::vector<std::string> variables() const { return names_in(file_, ""); }

  /// Until a variable is chosen, this describes the file itself.
  StoredVariable describe() const {
    nc_type type = NC_NAT;
    int count = 0;
    check(id_ == NC_GLOBAL ? nc_inq_natts(group_, &count)
                           : nc_inq_var(group_, id_, nullptr, &type, nullptr, nullptr, &count));
    StoredVariable stored{StoredType(type), {}};
    for (int number = 0; number < count; ++number) {
      std::array<char, NC_MAX_NAME + 1> name{};
      check(nc_inq_attname(group_, id_, number, name.data()));
      stored.attributes[name.data()] = attribute(name.data());
    }
    return stored;
  }

  void read(const Slab& box, Interval run, double* values) const {
    std::vector<std::size_t> chunk(box.count.size());
    int storage = NC_CONTIGUOUS;
    check(nc_inq_var_chunking(group_, id_, &storage, chunk.data()));
    if (storage != NC_CHUNKED) chunk.clear();
    for (const Slab& piece : cut_slab(box, run, run.size)) {
      read_part(piece, piece, chunk, values);
      values += piece.size();
    }
  }

private:
  void check(int status) const {
    require(status != NC_EHDFERR, "cannot read ", path_,
            ": it is truncated or damaged, or is still being written");
    require(status == NC_NOERR, "cannot read ", path_, ": ", nc_strerror(status));
  }

  void read_at_once(const Slab& box, double* values) const {
    const std::vector<std::size_t> start(box.start.begin(), box.start.end());
    const std::vector<std::size_t> count(box.count.begin(), box.count.end());
    check(nc_get_vara_double(group_, id_, start.data(), count.data(), values));
  }

  /// Reads `part` into its places among the `values` of `whole`. HDF5 needs kilobytes for each
  /// chunk that one call touches, so a part with many is halved between two chunks.
  void read_part(const Slab& whole, const Slab& part, const std::vector<std::size_t>& chunk,
                 double* values) const {
    constexpr double most_chunks = 256;
    double chunks = 1;
    std::size_t cut_axis = 0;
    std::int64_t cut = 0;
    for (std::size_t d = chunk.size(); d-- > 0;) {
      const auto length = static_cast<std::int64_t>(chunk[d]);
      const std::int64_t first = part.start[d] / length;
      const std::int64_t last = (part.start[d] + part.count[d] - 1) / length;
      chunks *= static_cast<double>(last - first + 1);
      if (last > first) std::tie(cut_axis, cut) = std::pair(d, (first + last + 1) / 2 * length);
    }
    if (chunks > most_chunks) {
      Slab half = part;
      half.count[cut_axis] = cut - part.start[cut_axis];
      read_part(whole, half, chunk, values);
      half.start[cut_axis] = cut;
      half.count[cut_axis] = part.count[cut_axis] - half.count[cut_axis];
      return read_part(whole, half, chunk, values);
    }
    if (part.count == whole.count) return read_at_once(part, values);
    std::vector<double> own(part.size());
    read_at_once(part, own.data());
    copy_into_place(part, own.data(), whole, values);
  }

  std::vector<int> dimension_ids() const {
    int rank = 0;
    check(nc_inq_varndims(group_, id_, &rank));
    std::vector<int> ids(rank);
    check(nc_inq_vardimid(group_, id_, ids.data()));
    return ids;
  }

  Attribute attribute(const char* name) const {
    nc_type type = NC_NAT;
    std::size_t length = 0;
    check(nc_inq_att(group_, id_, name, &type, &length));
    Attribute found;
    if (type == NC_CHAR) {
      found.words.resize(length);
      check(nc_get_att_text(group_, id_, name, found.words.data()));
    } else if (type == NC_STRING && length == 1) {
      std::array<char*, 1> words{};
      check(nc_get_att_string(group_, id_, name, words.data()));
      found.words = words[0] != nullptr ? words[0] : "";
      nc_free_string(1, words.data());
    } else if (type <= NC_UINT64) {
      found = {StoredType(type), std::vector<double>(length)};
      check(nc_get_att_double(group_, id_, name, found.numbers.data()));
    }
    return found;
  }

  /// The variables of a group and of those within it.
  std::vector<std::string> names_in(int group, const std::string& prefix) const {
    std::array<char, NC_MAX_NAME + 1> name{};
    std::vector<std::string> names;
    for (int id = 0; nc_inq_varname(group, id, name.data()) == NC_NOERR; ++id)
      names.push_back(prefix + name.data());
    int count = 0;
    check(nc_inq_grps(group, &count, nullptr));
    std::vector<int> children(count);
    check(nc_inq_grps(group, nullptr, children.data()));
    for (const int child : children) {
      check(nc_inq_grpname(child, name.data()));
      const std::vector<std::string> inner = names_in(child, prefix + name.data() + '/');
      names.insert(names.end(), inner.begin(), inner.end());
    }
    return names;
  }

  std::string path_;
  int file_ = -1;
  int group_ = -1;
  int id_ = NC_GLOBAL;
};

}  // namespace

NetcdfContents netcdf4_contents(const Communicator& comm, const std::string& path) {
  NetcdfContents contents;
  comm.all_succeed([&] {
    Netcdf4Variable file(path);
    file.require_whole();
    contents.attributes = file.describe().attributes;
    for (const std::string& name : file.variables()) {
      file.choose(name);
      contents.variables.push_back({name, file.dimensions(), file.describe().attributes});
    }
  });
  return contents;
}

VariableReader::Source netcdf4_source(const Communicator& comm, const std::string& path,
                                      const std::string& name) {
  VariableReader::Source source{};
  comm.all_succeed([&] {
    const auto variable = std::make_shared<Netcdf4Variable>(path);
    variable->require_whole();
    variable->choose(name);
    source = {variable->whole(), variable->describe(), variable->dimensions(),
              [comm, variable](Interval run, double* values) {
                comm.all_succeed([&] { variable->read(variable->whole(), run, values); });
              },
              [comm, variable](const Slab& box, double* values) {
                comm.all_succeed([&] { variable->read(box, {0, box.size()}, values); });
              }};
  });
  return source;
}

}  // namespace squall::detail
