cmake_minimum_required(VERSION 3.25)
project(application C)

find_package(Vyre REQUIRED COMPONENTS Runtime Tools)
find_package(Vulkan REQUIRED)

vyre_add_bundle(offsets_bundle SOURCE offsets.mlir)
add_executable(application main.c)
target_link_libraries(application PRIVATE offsets_bundle Vyre::Runtime Vulkan::Vulkan)
