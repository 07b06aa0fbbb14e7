# cmake -DSOURCE=<folder> -DVERSION=<version> -DPATHS=<a>,<b> -DNAMESPACE=<name> -DOUTPUT=<header>
#       -P SourceInfo.cmake
# Records the commit, and whether those paths differ from it. Squall's own code is a release if it has
# the hash of one, and a user's program if its commit has the tag of its version. This runs in every
# build, and leaves a header that would not change untouched.

function(git result)
  execute_process(COMMAND git --no-optional-locks -C ${SOURCE} ${ARGN}
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET
                  RESULT_VARIABLE failed)
  if(failed)
    set(output unknown)
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

string(REPLACE "," ";" paths "${PATHS}")
git(tracked ls-files --error-unmatch CMakeLists.txt) # The folder may lie inside another checkout.
git(commit rev-parse --short=12 HEAD)
git(changes status --porcelain --untracked-files=no -- ${paths})
git(tag tag --points-at HEAD --list v${VERSION})
if(tracked STREQUAL "unknown")
  set(commit unknown)
endif()
if(commit STREQUAL "unknown" OR changes STREQUAL "unknown")
  set(source unknown)
elseif(NOT changes STREQUAL "")
  set(source changed)
elseif(tag STREQUAL "v${VERSION}")
  set(source release)
else()
  set(source untagged)
endif()

set(release_file "${SOURCE}/cmake/release.sha256")
if(NAMESPACE STREQUAL "squall::build_info" AND EXISTS "${release_file}")
  include(${CMAKE_CURRENT_LIST_DIR}/SourceHash.cmake)
  squall_source_hash(hash "${SOURCE}")
  file(STRINGS "${release_file}" released LIMIT_COUNT 1)
  if(hash STREQUAL released)
    set(source release)
  elseif(source STREQUAL "unknown")
    set(source changed)
  elseif(source STREQUAL "release")
    set(source untagged)
  endif()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#pragma once

namespace @NAMESPACE@ {

inline constexpr const char* commit = "@commit@";
inline constexpr const char* source = "@source@";

}  // namespace @NAMESPACE@
]] @ONLY)
