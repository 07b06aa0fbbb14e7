#pragma once

#include <squall/app/report/result.hpp>
#include <squall/io/netcdf.hpp>

#include <functional>

namespace squall {

/// Collective. Has `fill` write a new file under a temporary name, and renames it once it is whole
/// and `verify`, if given, has read it back. After a failure, any earlier file is as it was. One
/// that this program has not written for the same purpose is kept under another name.
void write_netcdf(const Communicator& comm, const std::string& path,
                  const std::function<void(NetcdfFile&)>& fill,
                  const std::function<void(NetcdfFile&)>& verify = {});

/// Collective. The same, but an earlier file stays under another name. Returns that name, if any.
std::string write_netcdf_keeping(const Communicator& comm, const std::string& path,
                                 const std::function<void(NetcdfFile&)>& fill,
                                 const std::function<void(NetcdfFile&)>& verify = {});

/// Collective. Writes a run's output. If the run has failed a check, an earlier file is kept.
void write_result(const Communicator& comm, const std::string& path, Result& result,
                  const std::function<void(NetcdfFile&)>& fill);

/// Tells the user where an earlier file has gone, in the first check that has failed.
void note_kept_file(Result& result, const std::string& path, const std::string& kept);

/// Collective. Does all that write_netcdf() does, except to replace the file.
void prove_netcdf_writable(const Communicator& comm, const std::string& path);

/// Collective. Gives a new file the attributes that the CF conventions ask for. `program` is the
/// name of what writes it.
void set_conventions(NetcdfFile& file, const std::string& program, const std::string& title);

/// Collective. Stores each field as an attribute of the file.
void set_attributes(NetcdfFile& file, const Fields& fields);

}  // namespace squall
