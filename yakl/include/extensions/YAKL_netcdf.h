#pragma once

#include "../YAKL_netcdf.h"
