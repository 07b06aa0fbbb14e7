#include <squall/io/variable_reader.hpp>

namespace squall {
namespace {

#ifdef SQUALL_WITH_NETCDF4
constexpr bool has_netcdf_c = true;
#else
constexpr bool has_netcdf_c = false;
#endif

/// PnetCDF needs MPI, and cannot read NetCDF-4.
template <class Parallel, class Serial>
auto with_either_library(const Communicator& comm, const Parallel& parallel, const Serial& serial) {
  if constexpr (has_netcdf_c) {
    if (!comm.has_mpi()) return serial(comm);
  }
  try {
    return parallel();
  } catch (const Netcdf4Error& error) {
    if constexpr (has_netcdf_c) return serial(comm);
    throw SharedError(text(error.what(), ", or build Squall with netCDF-C"));
  }
}

VariableReader::Source open_source(const Communicator& comm, const std::string& path,
                                   const std::string& name) {
  const auto parallel = [&]() -> VariableReader::Source {
    const auto file = std::make_shared<NetcdfFile>(comm, path, NetcdfFile::Mode::read);
    file->require_whole();
    return {file->whole(name), file->describe(name), file->dimensions_of(name),
            [file, name](Interval run, double* values) { file->read_run(name, run, values); },
            [file, name](const Slab& box, double* values) { file->read(name, box, values); }};
  };
  return with_either_library(
      comm, parallel, [&](const auto& ranks) { return detail::netcdf4_source(ranks, path, name); });
}

}  // namespace

std::string VariableHeader::words(const std::string& attribute) const {
  const auto found = attributes.find(attribute);
  if (found == attributes.end()) return "";
  std::string all = found->second.words.substr(0, found->second.words.find('\0'));
  all.erase(all.find_last_not_of(' ') + 1);
  return all.erase(0, all.find_first_not_of(' '));
}

NetcdfContents contents_of(const Communicator& comm, const std::string& path) {
  const auto parallel = [&] {
    const NetcdfFile file(comm, path, NetcdfFile::Mode::read);
    NetcdfContents contents{{}, file.describe(NetcdfFile::global).attributes};
    for (const std::string& name : file.variables())
      contents.variables.push_back(
          {name, file.dimensions_of(name), file.describe(name).attributes});
    return contents;
  };
  return with_either_library(
      comm, parallel, [&](const auto& ranks) { return detail::netcdf4_contents(ranks, path); });
}

VariableReader::VariableReader(const Communicator& comm, const std::string& path,
                               const std::string& name, bool raw)
    : source_(open_source(comm, path, name)) {
  try {
    const StoredType type = source_.stored.type;
    require(type != StoredType::text && type <= StoredType::uint64, "it does not hold numbers");
    double values = 1;
    for (const std::int64_t length : shape()) values *= static_cast<double>(length);
    require(values < 0x1p62, "it has too many values");
    if (!raw) encoding_ = Encoding(source_.stored);
  } catch (const Error& error) {
    throw SharedError(text("cannot read \"", name, "\" from ", path, ": ", error.what()));
  }
}

std::int64_t VariableReader::read(Interval run, double* values, double missing) const {
  source_.read_run(run, values);
  return encoding_.decode({values, static_cast<std::size_t>(run.size)}, missing);
}

std::int64_t VariableReader::read(const Slab& box, double* values, double missing) const {
  source_.read_box(box, values);
  return encoding_.decode({values, static_cast<std::size_t>(box.size())}, missing);
}

}  // namespace squall
