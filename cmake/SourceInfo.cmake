# cmake -DSOURCE=<folder> -DVERSION=<version> -DOUTPUT=<header> -P SourceInfo.cmake
# Records the commit, and whether the source differs from it. It runs in every build, and leaves a
# header that would not change untouched.

function(git result)
  execute_process(COMMAND git --no-optional-locks -C ${SOURCE} ${ARGN}
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET
                  RESULT_VARIABLE failed)
  if(failed OR NOT EXISTS ${SOURCE}/.git)
    set(output unknown)
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

git(commit rev-parse --short=12 HEAD)
git(changes status --porcelain --untracked-files=no -- CMakeLists.txt cmake common miniapps)
git(tag tag --points-at HEAD --list v${VERSION})
if(commit STREQUAL "unknown" OR changes STREQUAL "unknown")
  set(source unknown)
elseif(NOT changes STREQUAL "")
  set(source changed)
elseif(tag STREQUAL "v${VERSION}")
  set(source release)
else()
  set(source untagged)
endif()

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#pragma once

namespace squall::build_info {

inline constexpr const char* commit = "@commit@";
inline constexpr const char* source = "@source@";

}  // namespace squall::build_info
]] @ONLY)
