cmake_minimum_required(VERSION 3.16)
project(railod_examples C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)

find_package(railod 0.1 REQUIRED)

add_executable(tour tour.c mesh_file.c)
target_link_libraries(tour railod::shared)

add_executable(misuse misuse.c)
target_link_libraries(misuse railod::shared)

add_executable(drive_by drive_by.cpp)
target_link_libraries(drive_by railod::static)
