#pragma once

#include "../YAKL_pnetcdf.h"
