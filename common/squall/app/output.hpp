#pragma once

// The path of release 0.1. New code includes what is below.

#include <squall/app/report/output.hpp>
