set(examples "${PROJECT_SOURCE_DIR}/examples")

add_vyre_tool(xor-builder INTERNAL SOURCES "${examples}/xor.cpp" LINK VyreBuilder)
add_vyre_tool(log-fields INTERNAL SOURCES "${examples}/log_fields.cpp" LINK VyreStdlib)

# The guide's test builds and runs the rest against an installed copy. Here they
# get the project's warnings, and the commands that clang-tidy needs.
vyre_add_bundle(fingerprint_bundle SOURCE "${examples}/fingerprint.mlir")
vyre_add_bundle(offsets_bundle SOURCE "${examples}/vulkan/offsets.mlir")
add_library(VyreExamples OBJECT
  "${examples}/ahead-of-time/main.c"
  "${examples}/bundle/main.c"
  "${examples}/c-compiler/main.c"
  "${examples}/dialect/signal-opt.cpp"
  "${examples}/gunzip/main.c"
  "${examples}/vulkan/main.c")
target_link_libraries(VyreExamples PRIVATE
  Vyre::CAPI Vyre::RuntimeStatic fingerprint_bundle offsets_bundle)
target_include_directories(VyreExamples SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(VyreExamples PRIVATE -O0)

set(signal "${examples}/dialect/Signal.td")
vyre_tablegen(VyreExamples "${signal}" SignalDialect.h.inc -gen-dialect-decls)
vyre_tablegen(VyreExamples "${signal}" SignalDialect.cpp.inc -gen-dialect-defs)
vyre_tablegen(VyreExamples "${signal}" SignalOps.h.inc -gen-op-decls)
vyre_tablegen(VyreExamples "${signal}" SignalOps.cpp.inc -gen-op-defs)
