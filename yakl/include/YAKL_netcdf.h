#pragma once

#include <YAKL.h>

#include <squall/io/simple/simple_netcdf.hpp>

#include <netcdf.h>

namespace yakl {

using squall::NETCDF_MODE_NEW, squall::NETCDF_MODE_REPLACE;
using squall::NETCDF_MODE_READ, squall::NETCDF_MODE_WRITE;

/// As squall::SimpleNetCDF, but it converts numbers to and from the type of an existing variable.
class SimpleNetCDF : public squall::SimpleNetCDF {
public:
  /// No file is open yet.
  SimpleNetCDF() { converts_ = true; }

  /// A file may have only one unlimited dimension.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  void createDim(const std::string& name, std::size_t length = 0) {
    squall::require(length > 0 || !file().has_unlimited(), file().path,
                    " has an unlimited dimension already, so \"", name, "\" cannot be one");
    squall::SimpleNetCDF::createDim(name, length);
  }
};

}  // namespace yakl
