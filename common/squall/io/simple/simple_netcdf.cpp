#include <squall/io/simple/simple_netcdf.hpp>

#include <squall/io/detail/paths.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <netcdf.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <utility>

namespace squall {
namespace detail {
namespace {

static_assert(NETCDF_MODE_WRITE == NC_WRITE && NETCDF_MODE_NEW == NC_NOCLOBBER);

class SerialFile : public OpenFile {
public:
  SerialFile(const std::string& path, int mode, bool create) : OpenFile(path) {
    if (!create) require_readable("NetCDF file", path);
    if (create || (mode & NC_WRITE) != 0) require_writable("NetCDF file", path);
    const std::string name = resolved_path(path);  // It cannot pass for a URL.
    if (create && (mode & (NC_64BIT_OFFSET | NC_64BIT_DATA)) == 0) mode |= NC_NETCDF4;
    check(create ? nc_create(name.c_str(), mode, &id_) : nc_open(name.c_str(), mode, &id_),
          create ? "create" : "open");
  }

  ~SerialFile() override {
    if (const int status = id_ >= 0 ? nc_close(id_) : NC_NOERR; status != NC_NOERR)
      std::cerr << "squall: cannot close " << path << ": " << nc_strerror(status) << '\n';
  }

  std::optional<Dimension> dimension(const std::string& name) const override {
    int id = 0;
    if (nc_inq_dimid(id_, name.c_str(), &id) != NC_NOERR) return std::nullopt;
    std::size_t length = 0;
    int count = 0;
    check(nc_inq_dimlen(id_, id, &length), "read");
    check(nc_inq_unlimdims(id_, &count, nullptr), "read");
    std::vector<int> unlimited(count);
    check(nc_inq_unlimdims(id_, nullptr, unlimited.data()), "read");
    return {{id, static_cast<std::int64_t>(length), std::ranges::count(unlimited, id) > 0}};
  }

  std::optional<VariableLayout> variable(const std::string& name) const override {
    VariableLayout layout{};
    if (nc_inq_varid(id_, name.c_str(), &layout.id) != NC_NOERR) return std::nullopt;
    nc_type type = NC_NAT;
    int rank = 0;
    check(nc_inq_var(id_, layout.id, nullptr, &type, &rank, nullptr, nullptr), "read");
    layout.type = StoredType(type);
    std::vector<int> ids(rank);
    check(nc_inq_vardimid(id_, layout.id, ids.data()), "read");
    for (const int id : ids) {
      std::array<char, NC_MAX_NAME + 1> dimension{};
      std::size_t length = 0;
      check(nc_inq_dim(id_, id, dimension.data(), &length), "read");
      layout.dimensions.emplace_back(dimension.data());
      layout.lengths.push_back(static_cast<std::int64_t>(length));
    }
    return layout;
  }

  std::optional<TypedValues> attribute(int variable, const std::string& name) const override {
    nc_type type = NC_NAT;
    std::size_t count = 0;
    std::size_t size = 0;
    if (nc_inq_att(id_, variable, name.c_str(), &type, &count) != NC_NOERR) return std::nullopt;
    if (type == NC_STRING && count == 1) {  // Python's writers store some text in this way.
      std::array<char*, 1> held{};
      check(nc_get_att_string(id_, variable, name.c_str(), held.data()), "read");
      const std::string words = held[0] != nullptr ? held[0] : "";
      nc_free_string(1, held.data());
      return {{StoredType::text, words.size(), words}};
    }
    if (type > NC_UINT64) return {{StoredType(type), count, {}}};
    check(nc_inq_type(id_, type, nullptr, &size), "read");
    TypedValues values{StoredType(type), count, std::string(count * size, '\0')};
    check(nc_get_att(id_, variable, name.c_str(), values.bytes.data()), "read");
    return values;
  }

  void add_dimension(const std::string& name, std::int64_t length) override {
    int id = 0;
    define("add the dimension \"" + name + "\" to",
           [&] { return nc_def_dim(id_, name.c_str(), length, &id); });
  }

  void add_variable(const std::string& name, StoredType type,
                    const std::vector<std::string>& dimensions) override {
    std::vector<int> ids(dimensions.size());
    for (std::size_t d = 0; d < ids.size(); ++d)
      check(nc_inq_dimid(id_, dimensions[d].c_str(), &ids[d]), "read");
    int id = 0;
    define("add the variable \"" + name + "\" to", [&] {
      return nc_def_var(id_, name.c_str(), static_cast<nc_type>(type), static_cast<int>(ids.size()),
                        ids.data(), &id);
    });
  }

  void set_attribute(int variable, const std::string& name, const TypedValues& values) override {
    define("add the attribute \"" + name + "\" to", [&] {
      return nc_put_att(id_, variable, name.c_str(), static_cast<nc_type>(values.type),
                        values.count, values.bytes.data());
    });
  }

  void transfer(const std::string& name, const Slab& slab, void* values, StoredType /*type*/,
                bool writing) override {
    const std::string action = writing ? "write \"" + name + "\" to" : "read \"" + name + "\" from";
    if (const int status = nc_enddef(id_); status != NC_ENOTINDEFINE && status != NC_EPERM)
      check(status, action);
    int id = 0;
    check(nc_inq_varid(id_, name.c_str(), &id), action);
    const std::vector<std::size_t> start(slab.start.begin(), slab.start.end());
    const std::vector<std::size_t> count(slab.count.begin(), slab.count.end());
    check(writing ? nc_put_vara(id_, id, start.data(), count.data(), values)
                  : nc_get_vara(id_, id, start.data(), count.data(), values),
          action);
  }

  bool has_unlimited() const override {
    int count = 0;
    check(nc_inq_unlimdims(id_, &count, nullptr), "read");
    return count > 0;
  }

  void close() override { check(nc_close(std::exchange(id_, -1)), "close"); }

private:
  void check(int status, const std::string& action) const {
    require(status == NC_NOERR, "cannot ", action, " ", path, ": ", nc_strerror(status));
  }

  /// A file in one of the older formats must first be put into define mode.
  template <class Call> void define(const std::string& action, const Call& call) {
    if (const int status = nc_redef(id_); status != NC_EINDEFINE) check(status, action);
    check(call(), action);
  }

  int id_ = -1;
};

}  // namespace
}  // namespace detail

void SimpleNetCDF::open(const std::string& path, int mode) {
  close();
  file_ = std::make_unique<detail::SerialFile>(path, mode, false);
}

void SimpleNetCDF::create(const std::string& path, int mode) {
  close();
  file_ = std::make_unique<detail::SerialFile>(path, mode, true);
}

/// Checks everything before it adds anything, so that a refused write leaves the file as it was.
void SimpleNetCDF::define(const std::string& name, const detail::HostValues& values,
                          const std::vector<std::string>& dimensions, bool has_records) {
  require(dimensions.size() == values.extents.size(), "\"", name, "\" has rank ",
          values.extents.size() - (has_records ? 1 : 0), ", but ",
          dimensions.size() - (has_records ? 1 : 0), " dimensions are named");
  if (const auto existing = file().variable(name)) {
    require(existing->dimensions == dimensions, "\"", name, "\" in ", file().path,
            " has other dimensions than those named");
    return;
  }
  const std::size_t first = has_records ? 1 : 0;
  for (std::size_t d = first; d < dimensions.size(); ++d) {
    const std::optional<detail::Dimension> known = file().dimension(dimensions[d]);
    const auto namesake = std::ranges::find(dimensions, dimensions[d]) - dimensions.begin();
    const std::int64_t length = known ? known->length : values.extents[namesake];
    require((known && known->is_unlimited) || length == values.extents[d], "\"", name,
            "\" has the extent ", values.extents[d], ", but the dimension \"", dimensions[d],
            "\" in ", file().path, " has the length ", length);
  }
  for (std::size_t d = 0; d < dimensions.size(); ++d) {
    if (!dimExists(dimensions[d])) createDim(dimensions[d], d < first ? 0 : values.extents[d]);
  }
  file().add_variable(name, values.type, dimensions);
}

void SimpleNetCDF::write_record(const std::string& name, detail::HostValues values,
                                std::vector<std::string> dimensions, std::int64_t record,
                                const std::string& unlimited) {
  values.extents.insert(values.extents.begin(), 1);
  dimensions.insert(dimensions.begin(), unlimited);
  define(name, values, dimensions, true);
  const std::vector<std::int64_t> lengths = find_variable(name).lengths;
  for (std::size_t d = 1; d < dimensions.size(); ++d) {
    require(values.extents[d] == lengths[d] || find_dimension(dimensions[d]).is_unlimited, "\"",
            name, "\" in ", file().path, " has the length ", lengths[d], " along \"", dimensions[d],
            "\", but the array has the extent ", values.extents[d]);
  }
  std::vector<std::int64_t> start(dimensions.size());
  start[0] = record;
  transfer(name, place(name, values, start, true), values, true);
}

}  // namespace squall
