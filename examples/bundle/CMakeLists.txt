cmake_minimum_required(VERSION 3.25)
project(fingerprint C)

find_package(Vyre REQUIRED COMPONENTS Runtime Tools)

vyre_add_bundle(fingerprint_bundle SOURCE ../fingerprint.mlir)
add_executable(fingerprint main.c)
target_link_libraries(fingerprint PRIVATE fingerprint_bundle Vyre::Runtime)
