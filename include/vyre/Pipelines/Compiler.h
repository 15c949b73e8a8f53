//===- Compiler.h - From source to a bundle in one call ---------*- C++ -*-===//

#ifndef VYRE_PIPELINES_COMPILER_H
#define VYRE_PIPELINES_COMPILER_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "vyre/Dialect/Target.h"
#include "vyre/Pipelines/Options.h"
#include "vyre/WGSL/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>
#include <vector>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace vyre {

struct SourceModule;

/// The contents of a .vyre file.
using BundleBytes = std::vector<uint8_t>;

/// What must be known of a library op's arguments to compile it.
struct OpConfiguration {
  /// The optional inputs and scalars that become parameters.
  llvm::StringSet<> given = {};
  /// A flag that is left out is false.
  llvm::StringMap<bool> flags = {};
  /// One of the op's `elementTypes`, or empty for the first.
  std::string elementType = {};
  /// The flags that are one of some names.
  llvm::StringMap<std::string> choices = {};
  /// The ports that are text. One that is no list has one string.
  llvm::StringMap<std::vector<std::string>> texts = {};
  /// What a `Payload` input holds: any number, such as `i64` or `f16`. Empty is
  /// for 32 bits of any kind.
  std::string payloadType = {};
};

/// The compiler with the standard library, for programs that do not otherwise
/// use MLIR. An error holds the diagnostics, formatted and located. A bundle
/// gets one variant for each target.
class Compiler {
public:
  explicit Compiler(PipelineOptions options = {});
  ~Compiler();

  /// Compiles MLIR text or bytecode, or WGSL. Diagnostics use the buffer's
  /// identifier.
  llvm::Expected<BundleBytes> compile(llvm::MemoryBufferRef source,
                                      llvm::ArrayRef<Target> targets,
                                      const ShaderOptions &shader = {});
  /// Whether `source` is taken as WGSL, which `shader` above is for.
  static bool isShader(llvm::MemoryBufferRef source);

  /// Compiles a program of one library op. Its parameters and results are named
  /// after the op's ports.
  llvm::Expected<BundleBytes> compile(const LibraryOpInfo &op,
                                      const OpConfiguration &configuration,
                                      llvm::ArrayRef<Target> targets);

  /// These stop at the core IR, which the interpreter runs. The module lives no
  /// longer than the compiler.
  llvm::Expected<std::unique_ptr<SourceModule>>
  expand(llvm::MemoryBufferRef source, const Target &target,
         const ShaderOptions &shader = {});
  llvm::Expected<std::unique_ptr<SourceModule>>
  expand(const LibraryOpInfo &op, const OpConfiguration &configuration,
         const Target &target);

  /// `Unknown` is for a source that may have host code, and that this compiler
  /// cannot parse, perhaps since it lacks a dialect.
  enum class HostCode { Absent, Present, Unknown };
  /// Whether `source` has a `func.func` or an `llvm.func` called `name`.
  HostCode findHostFunction(llvm::MemoryBufferRef source, llvm::StringRef name);

  /// The library ops that have named ports, sorted by name.
  std::vector<const LibraryOpInfo *> getLibraryOps();
  /// Whether the dialect has any op of this name, which lacks the `vyre.`.
  bool hasOp(llvm::StringRef name);

private:
  PipelineOptions options;
  std::unique_ptr<mlir::MLIRContext> context;
};

} // namespace vyre

#endif // VYRE_PIPELINES_COMPILER_H
