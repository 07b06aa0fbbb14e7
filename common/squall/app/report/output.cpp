#include <squall/app/report/output.hpp>

#include <squall/io/files.hpp>

#include <cstdio>

namespace squall {

void write_netcdf(const Communicator& comm, const std::string& path,
                  const std::function<void(NetcdfFile&)>& fill,
                  const std::function<void(NetcdfFile&)>& verify) {
  const std::string partial = comm.broadcast(partial_name(path));
  try {
    NetcdfFile file(comm, partial, NetcdfFile::Mode::create);
    fill(file);
    file.sync();
    file.close();
    NetcdfFile written(comm, partial, NetcdfFile::Mode::read);
    written.require_whole();  // Some MPI-IO libraries do not report a write that fell short.
    if (verify) verify(written);
  } catch (...) {
    if (comm.is_root()) std::remove(partial.c_str());
    throw;
  }
  comm.on_root([&] { publish(path); });
}

void set_attributes(NetcdfFile& file, const Fields& fields) {
  for (const auto& [name, value] : fields) {
    if (const auto* const words = std::get_if<std::string>(&value)) {
      file.set_attribute(NetcdfFile::global, name, *words);
    } else {
      file.set_attribute(NetcdfFile::global, name, number_of(value).value_or(0));
    }
  }
}

}  // namespace squall
