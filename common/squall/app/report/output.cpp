#include <squall/app/report/output.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/io/files.hpp>
#include <squall/timer/timer.hpp>

#include <cstdio>

namespace squall {

namespace {

/// Collective. Leaves a whole file under partial_name(path), or else none.
void write_partial(const Communicator& comm, const std::string& path,
                   const std::function<void(NetcdfFile&)>& fill,
                   const std::function<void(NetcdfFile&)>& verify) {
  const std::string partial = comm.broadcast(partial_name(path));
  comm.on_root([&] { std::remove(partial.c_str()); });  // A killed run may have left one.
  try {
    NetcdfFile file(comm, partial, NetcdfFile::Mode::create);
    comm.on_root([&] { inherit_access(path); });
    fill(file);
    file.sync();
    const auto header = std::pair(file.variables(), file.declared_bytes());
    file.close();
    NetcdfFile written(comm, partial, NetcdfFile::Mode::read);
    comm.all_succeed([&] {
      require(header == std::pair(written.variables(), written.declared_bytes()), "cannot write ",
              path, ": not all of its header has reached the file");
    });
    written.require_whole();
    if (verify) verify(written);
  } catch (...) {
    if (comm.is_root()) std::remove(partial.c_str());
    throw;
  }
}

}  // namespace

void write_netcdf(const Communicator& comm, const std::string& path,
                  const std::function<void(NetcdfFile&)>& fill,
                  const std::function<void(NetcdfFile&)>& verify) {
  write_partial(comm, path, fill, verify);
  comm.on_root([&] { publish(path, kind_of_netcdf(partial_name(path))); });
}

std::string write_netcdf_keeping(const Communicator& comm, const std::string& path,
                                 const std::function<void(NetcdfFile&)>& fill,
                                 const std::function<void(NetcdfFile&)>& verify) {
  write_partial(comm, path, fill, verify);
  std::string kept;
  comm.on_root([&] { kept = publish_keeping(path); });
  return comm.broadcast(kept);
}

void note_kept_file(Result& result, const std::string& path, const std::string& kept) {
  for (Check& check : result.checks) {
    if (kept.empty() || check.state != Check::State::failed) continue;
    check.note += (check.note.empty() ? "" : "; ") + kept_text(path, kept);
    return;
  }
}

void write_result(const Communicator& comm, const std::string& path, Result& result,
                  const std::function<void(NetcdfFile&)>& fill) {
  const ScopedTimer timer("output");
  if (result.verdict() == Verdict::pass) return write_netcdf(comm, path, fill);
  note_kept_file(result, path, write_netcdf_keeping(comm, path, fill));
}

void prove_netcdf_writable(const Communicator& comm, const std::string& path) {
  const auto fill = [&](NetcdfFile& file) {
    const int mark = comm.rank() + 1;
    file.add_dimension("rank", comm.size());
    file.add_variable<int>("trial", {"rank"});
    file.write("trial", {{comm.rank()}, {1}}, &mark);
  };
  write_partial(comm, path, fill, {});
  comm.on_root([&] { std::remove(partial_name(path).c_str()); });
}

void set_conventions(NetcdfFile& file, const std::string& program, const std::string& title) {
  // The history has no date, so that two runs of one problem write the same bytes.
  set_attributes(file, {{"Conventions", "CF-1.9"},
                        {"title", title},
                        {"source", text(program, ' ', version_text())},
                        {"history", "written by " + program}});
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
