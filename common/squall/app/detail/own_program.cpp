#include <squall/app/detail/program_build.hpp>

const squall::detail::ProgramBuild squall::detail::program_build{};
