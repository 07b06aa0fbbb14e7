# A project as it would have been written for release 0.1.
cmake_minimum_required(VERSION 3.25)
project(Old LANGUAGES CXX)

find_package(Squall 0.1 REQUIRED COMPONENTS parallel app)
add_executable(squall-old release_0_1.cpp)
target_compile_options(squall-old PRIVATE -Wno-deprecated-declarations)
target_link_libraries(squall-old PRIVATE squall::app)
