cmake_minimum_required(VERSION 3.25)
project(Heat LANGUAGES CXX)

find_package(Squall REQUIRED COMPONENTS app)
add_executable(squall-heat main.cpp run.cpp)
target_link_libraries(squall-heat PRIVATE squall::app)
