#pragma once

namespace squall::detail {

/// How the program that has `main` was built.
struct ProgramBuild {
  const char* version;
  const char* commit;
  const char* source;
  const char* compiler;
  const char* flags;
};

/// cmake/SquallProgram.cmake defines it in each program that links squall::app. The members are
/// null in Squall's own programs, and its address is null in one that is built without CMake.
[[gnu::weak]] extern const ProgramBuild program_build;

}  // namespace squall::detail
