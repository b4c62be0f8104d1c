cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(pqvp 0.1 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE pqvp::models pqvp::traces pqvp::platform)
target_compile_definitions(consumer PRIVATE DATA_FOLDER="${pqvp_DATA_DIR}")
