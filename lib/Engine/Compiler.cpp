//===- Compiler.cpp - From source to a bundle in one call -----------------===//

#include "vyre/Pipelines/Compiler.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Linalg/Passes.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Pipelines/SourceModule.h"
#include "vyre/Pipelines/Text.h"
#include "vyre/Registration.h"
#include "vyre/WGSL/Import.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Remarks.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

Compiler::Compiler(PipelineOptions options) : options(options) {
  DialectRegistry registry;
  registerVyreDialects(registry);
  // Starting threads takes longer than compiling a few kernels.
  context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  if (!options.printsRemarks)
    return;
  remark::RemarkCategories categories;
  categories.missed = ".*";
  (void)remark::enableOptimizationRemarks(
      *context, nullptr, std::make_unique<remark::RemarkEmittingPolicyAll>(),
      categories, /*printAsEmitRemarks=*/true);
}

Compiler::~Compiler() = default;

llvm::Error SourceModule::diagnose(MLIRContext &context,
                                   function_ref<LogicalResult()> work,
                                   raw_ostream &warnings) {
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  SourceMgrDiagnosticHandler handler(sources, &context, stream);
  // A library op that runs alone is in no file, so its name is its place.
  ScopedDiagnosticHandler sourceless(&context, [&](Diagnostic &diagnostic) {
    LocationAttr loc = diagnostic.getLocation();
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
        !diagnostic.getNotes().empty() || loc.findInstanceOf<FileLineColLoc>())
      return failure();
    if (auto name = loc.findInstanceOf<NameLoc>())
      stream << name.getName().getValue() << ": ";
    stream << diagnostic << '\n';
    return success();
  });
  if (failed(work()))
    return llvm::createStringError(StringRef(diagnostics).rtrim());
  warnings << diagnostics;
  return llvm::Error::success();
}

using Loaded = llvm::Expected<std::unique_ptr<SourceModule>>;

static Loaded load(MLIRContext &context, llvm::MemoryBufferRef text,
                   const ShaderOptions &shader) {
  auto source = std::make_unique<SourceModule>();
  source->sources.AddNewSourceBuffer(copySource(text), SMLoc());
  if (llvm::Error error = source->diagnose(context, [&] {
        source->module = parseModule(source->sources, context, shader);
        return success(bool(source->module));
      }))
    return error;
  return source;
}

static constexpr std::array<StringRef, 12> payloadTypes = {
    "u8",  "i8",  "u16", "i16",  "u32", "i32",
    "u64", "i64", "f16", "bf16", "f32", "f64"};

static OwningOpRef<ModuleOp>
wrapInProgram(MLIRContext &context, const LibraryOpInfo &info,
              const OpConfiguration &configuration) {
  context.loadDialect<VyreDialect>();
  Location loc = NameLoc::get(StringAttr::get(&context, info.name));
  if (info.takesRegions) {
    emitError(loc, "takes a region, so it can be used only in a program");
    return nullptr;
  }
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto program = ProgramOp::create(builder, loc, StringRef(info.name));

  llvm::StringMap<bool> flags = configuration.flags;
  Type elementType;
  bool isSigned = false;
  if (!info.elementTypes.empty()) {
    StringRef name = configuration.elementType.empty()
                         ? StringRef(info.elementTypes.front())
                         : StringRef(configuration.elementType);
    if (!llvm::is_contained(info.elementTypes, std::string_view(name))) {
      emitError(UnknownLoc::get(&context))
          << StringRef(info.name) << " has no type '" << name
          << "'; its types are "
          << llvm::join(llvm::to_vector_of<StringRef>(info.elementTypes), ", ");
      return nullptr;
    }
    elementType = parseElementType(&context, name);
    isSigned = name.starts_with("i");
    if (const Port *sign = info.findPort(Port::Role::Sign))
      isSigned = flags[sign->name] |= isSigned;
  }

  StringRef payload = configuration.payloadType;
  if (!payload.empty() && !llvm::is_contained(payloadTypes, payload)) {
    emitError(loc) << "there is no type '" << payload << "'; the types are "
                   << llvm::join(payloadTypes, ", ");
    return nullptr;
  }
  Type payloadType =
      payload.empty() ? nullptr : parseElementType(&context, payload);

  llvm::StringMap<Value> operands;
  for (const Port &port : info.ports) {
    if ((port.kind != Port::Kind::Input && port.kind != Port::Kind::Scalar) ||
        (port.isOptional && !configuration.given.contains(port.name)))
      continue;
    BlockArgument parameter = program.appendParameter(
        getPortType(&context, port, elementType, payloadType), port.name);
    operands[port.name] = parameter;
    if ((port.type == "T" && elementType.isInteger() && isSigned) ||
        (port.type == "U" && payload.starts_with("i")))
      program.setArgAttr(parameter.getArgNumber(), VyreDialect::signedAttrName,
                         builder.getUnitAttr());
  }
  builder.setInsertionPointToEnd(&program.front());
  Operation *op =
      createLibraryOp(builder, loc, info, operands, flags,
                      configuration.choices, configuration.texts, elementType);
  for (auto [port, result] :
       llvm::zip_equal(getResultPorts(op, info), op->getResults())) {
    program.appendResult(result.getType(), port->name);
    // With no operand of `T`, the result has no sign to inherit.
    if (port->type == "T" && elementType.isInteger() && isSigned &&
        !operands.contains(info.getTypedPort().name))
      program.setResultAttr(result.getResultNumber(),
                            VyreDialect::signedAttrName, builder.getUnitAttr());
  }
  ReturnOp::create(builder, loc, op->getResults());
  if (failed(verify(*module)))
    return nullptr;
  return module;
}

static Loaded load(MLIRContext &context, const LibraryOpInfo &op,
                   const OpConfiguration &configuration) {
  auto source = std::make_unique<SourceModule>();
  if (llvm::Error error = source->diagnose(context, [&] {
        source->module = wrapInProgram(context, op, configuration);
        return success(bool(source->module));
      }))
    return error;
  return source;
}

static llvm::Expected<BundleBytes>
compileLoaded(Loaded loaded, ArrayRef<Target> targets,
              const PipelineOptions &options) {
  if (!loaded)
    return loaded.takeError();
  ModuleOp module = *(*loaded)->module;
  FailureOr<BundleBytes> bundle;
  if (llvm::Error error = (*loaded)->diagnose(
          *module.getContext(),
          [&] {
            bundle = compileToBundle(module, targets, options);
            return LogicalResult(bundle);
          },
          options.printsRemarks ? llvm::errs() : llvm::nulls()))
    return error;
  return std::move(*bundle);
}

static Loaded expandLoaded(Loaded loaded, const Target &target) {
  if (!loaded)
    return loaded;
  ModuleOp module = *(*loaded)->module;
  if (llvm::Error error = (*loaded)->diagnose(
          *module.getContext(), [&] { return expandToCore(module, target); }))
    return error;
  return loaded;
}

llvm::Expected<BundleBytes> Compiler::compile(llvm::MemoryBufferRef source,
                                              ArrayRef<Target> targets,
                                              const ShaderOptions &shader) {
  return compileLoaded(load(*context, source, shader), targets, options);
}

bool Compiler::isShader(llvm::MemoryBufferRef source) {
  std::string storage;
  return isWGSL(
      {decodeText(source.getBuffer(), storage), source.getBufferIdentifier()});
}

llvm::Expected<BundleBytes>
Compiler::compile(const LibraryOpInfo &op, const OpConfiguration &configuration,
                  ArrayRef<Target> targets) {
  return compileLoaded(load(*context, op, configuration), targets, options);
}

Loaded Compiler::expand(llvm::MemoryBufferRef source, const Target &target,
                        const ShaderOptions &shader) {
  return expandLoaded(load(*context, source, shader), target);
}

Loaded Compiler::expand(const LibraryOpInfo &op,
                        const OpConfiguration &configuration,
                        const Target &target) {
  return expandLoaded(load(*context, op, configuration), target);
}

Compiler::HostCode Compiler::findHostFunction(llvm::MemoryBufferRef source,
                                              StringRef name) {
  // Most sources can be ruled out without being parsed twice.
  std::string storage;
  StringRef bytes = decodeText(source.getBuffer(), storage);
  if (isShader(source) || !bytes.contains(name) ||
      !(isBytecode(source) || bytes.contains("func.func") ||
        bytes.contains("llvm.func")))
    return HostCode::Absent;
  Loaded loaded = load(*context, source, {});
  if (llvm::errorToBool(loaded.takeError()))
    return HostCode::Unknown;
  auto function = (*loaded)->module->lookupSymbol<func::FuncOp>(name);
  return function && !isTensorFunction(function) ? HostCode::Present
                                                 : HostCode::Absent;
}

std::vector<const LibraryOpInfo *> Compiler::getLibraryOps() {
  return vyre::getLibraryOps(*context);
}

bool Compiler::hasOp(StringRef name) {
  context->loadDialect<VyreDialect>();
  return context->isOperationRegistered(("vyre." + name).str());
}
