cmake_minimum_required(VERSION 3.25)
# The compiler's own libraries are C++.
project(c-compiler C CXX)

find_package(Vyre REQUIRED COMPONENTS Compiler)

add_executable(compile main.c)
target_link_libraries(compile PRIVATE Vyre::CAPI)
