# Builds the examples against an installed vyre. Each folder is also a project
# of its own.
cmake_minimum_required(VERSION 3.25)
project(vyre-examples C CXX)

find_package(Vyre REQUIRED COMPONENTS Compiler Runtime Tools)

add_executable(xor-builder xor.cpp)
target_link_libraries(xor-builder PRIVATE Vyre::Builder)
add_executable(log-fields log_fields.cpp)
target_link_libraries(log-fields PRIVATE Vyre::Builder)

add_subdirectory(bundle)
add_subdirectory(c-compiler)
add_subdirectory(dialect)
add_subdirectory(gunzip)
add_subdirectory(vulkan)
