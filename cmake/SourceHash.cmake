# The hash by which Squall's code proves that it is that of a release, in an archive or in a clone.
#   cmake -P cmake/SourceHash.cmake   declares the present code to be the release of its version

# It covers all that the programs are compiled from, whatever the line ends are.
function(squall_source_hash result root)
  set(patterns "")
  foreach(folder cmake common miniapps)
    foreach(name *.cpp *.hpp *.inl *.in *.cmake CMakeLists.txt)
      list(APPEND patterns ${folder}/${name})
    endforeach()
  endforeach()
  string(REGEX REPLACE "[][*?]" "[\\0]" literal_root "${root}")
  list(TRANSFORM patterns PREPEND "${literal_root}/")
  file(GLOB_RECURSE files RELATIVE "${root}" ${patterns})
  list(FILTER files EXCLUDE REGEX "/\\.") # Editors and archivers leave hidden files.
  list(SORT files)
  set(listing "")
  foreach(name IN LISTS files ITEMS CMakeLists.txt tools/squall_tools/report/quantities.toml)
    file(READ "${root}/${name}" content)
    string(REPLACE "\r" "" content "${content}")
    string(SHA256 hash "${content}")
    string(APPEND listing "${hash} ${name}\n")
  endforeach()
  string(SHA256 hash "${listing}")
  set(${result} ${hash} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
  squall_source_hash(hash "${root}")
  file(WRITE "${root}/cmake/release.sha256" "${hash}\n")
endif()
