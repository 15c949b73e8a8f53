# From source to a bundle. It needs no runtime.
add_vyre_library(VyreCompiler PCH
  SOURCES Compiler.cpp
  LINK VyreRegistration)

# The compiler and the runtime together. Each program chooses the static or the
# shared runtime for itself.
add_vyre_library(VyreEngine PCH
  SOURCES
    Arguments.cpp
    BuildIdentity.cpp
    CompressedBatch.cpp
    Configure.cpp
    Decompression.cpp
    DeviceTarget.cpp
    Elements.cpp
    Engine.cpp
    Errors.cpp
    Hasher.cpp
    InflatedPiece.cpp
    InterpreterBackend.cpp
    KeptTexts.cpp
    LineBatcher.cpp
    LineSearcher.cpp
    LongLine.cpp
    OpCache.cpp
    Outcome.cpp
    Program.cpp
    SearchedText.cpp
    Streaming.cpp
    Tensors.cpp
    TextFormats.cpp
    VulkanBackend.cpp
  LINK VyreCompiler VyreInterpreter)
target_include_directories(VyreEngine
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>")
# Compiled ops are kept on disk under the ID of the build that made them.
target_link_options(VyreEngine INTERFACE LINKER:--build-id)
# The rest use LLVM's namespace, and this one MLIR's.
set_source_files_properties(InterpreterBackend.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
