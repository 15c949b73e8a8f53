cmake_minimum_required(VERSION 3.25)
# The engine's own libraries are C++.
project(gunzip C CXX)

find_package(Vyre REQUIRED COMPONENTS Compiler)

add_executable(gunzip main.c)
target_link_libraries(gunzip PRIVATE Vyre::Engine)
