#pragma once

#include <YAKL.h>

#include <squall/io/simple/simple_pnetcdf.hpp>

namespace yakl {

using squall::SimplePNetCDF;

}  // namespace yakl
