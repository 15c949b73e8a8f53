//===- OpCache.h - Compiled ops kept between processes ----------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_OPCACHE_H
#define VYRE_LIB_ENGINE_OPCACHE_H

#include "vyre/Pipelines/Compiler.h"

namespace vyre::engine {

/// Spells all that an op's code depends on, but for the pipeline's options and
/// the build of the compiler.
std::string getOpKey(const LibraryOpInfo &op,
                     const OpConfiguration &configuration,
                     const Target &target);

/// Finds a bundle on disk, or else compiles it with `options` and keeps it
/// there. No error comes from the cache.
llvm::Expected<BundleBytes>
compileThroughDisk(const PipelineOptions &options, llvm::StringRef key,
                   llvm::function_ref<llvm::Expected<BundleBytes>()> compile);
/// The same for an op.
llvm::Expected<BundleBytes>
compileThroughDisk(Compiler &compiler, const PipelineOptions &options,
                   const LibraryOpInfo &op,
                   const OpConfiguration &configuration, const Target &target);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_OPCACHE_H
