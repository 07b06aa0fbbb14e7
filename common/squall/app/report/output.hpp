#pragma once

#include <squall/app/report/result.hpp>
#include <squall/io/netcdf.hpp>

#include <functional>

namespace squall {

/// Collective. Has `fill` write a new file under a temporary name, and renames it once it is whole
/// and `verify`, if given, has read it back. After a failure, any earlier file is as it was.
void write_netcdf(const Communicator& comm, const std::string& path,
                  const std::function<void(NetcdfFile&)>& fill,
                  const std::function<void(NetcdfFile&)>& verify = {});

/// Collective. Stores each field as an attribute of the file.
void set_attributes(NetcdfFile& file, const Fields& fields);

}  // namespace squall
