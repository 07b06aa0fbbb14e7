#pragma once

#include <YAKL.h>

#include <squall/io/simple/simple_netcdf.hpp>

#include <netcdf.h>

namespace yakl {

using squall::NETCDF_MODE_NEW, squall::NETCDF_MODE_REPLACE;
using squall::NETCDF_MODE_READ, squall::NETCDF_MODE_WRITE;
using squall::SimpleNetCDF;

}  // namespace yakl
