//===- Parser.cpp - Reading a module safely -------------------------------===//

#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Text.h"
#include "vyre/WGSL/Import.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/thread.h"

using namespace mlir;

/// Room for 256 levels of regions once they are lowered and printed
/// generically.
static constexpr size_t maxDepth = 1500;
/// MLIR recurses for each term of an affine expression.
static constexpr size_t maxAffineLength = 4096;
/// The most that writing out other aliases may add to one alias's text. Without
/// a limit, each could be twice as long as the last.
static constexpr size_t maxAliasGrowth = 16 << 20;

static InFlightDiagnostic refuseDepth(Location loc, StringRef what,
                                      size_t depth) {
  return emitError(loc, what) << " nest " << depth << " deep; the limit is "
                              << maxDepth << ", and 256 for regions";
}

namespace {
/// Measures text as it would be with its aliases written out.
class TextScanner {
public:
  TextScanner(llvm::MemoryBufferRef source, MLIRContext &context)
      : source(source), text(source.getBuffer()), context(context) {}

  LogicalResult scan();

private:
  struct Alias {
    size_t depth = 0, length = 0, growth = 0;
  };

  void skipString();
  LogicalResult scanAlias();
  LogicalResult open();
  void close(char opener);
  LogicalResult reach(size_t depth);
  Location locate() const;

  llvm::MemoryBufferRef source;
  StringRef text;
  MLIRContext &context;
  size_t at = 0;
  /// The offsets of the brackets that are open.
  SmallVector<size_t> brackets;
  std::optional<size_t> affineStart;
  llvm::StringMap<Alias> aliases;
  /// The alias whose definition has begun at `definitionStart`, if any.
  Alias *defining = nullptr;
  size_t definitionStart = 0;
};
} // namespace

Location TextScanner::locate() const {
  StringRef before = text.take_front(at);
  return FileLineColLoc::get(&context, source.getBufferIdentifier(),
                             before.count('\n') + 1, at - before.rfind('\n'));
}

void TextScanner::skipString() {
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
    at += text[at] == '\\';
}

LogicalResult TextScanner::reach(size_t depth) {
  if (defining)
    defining->depth = std::max(defining->depth, depth);
  if (depth > maxDepth)
    return refuseDepth(locate(), "brackets", depth);
  return success();
}

LogicalResult TextScanner::open() {
  StringRef before = text.take_front(at).rtrim();
  if (!affineStart &&
      (before.ends_with("affine_map") || before.ends_with("affine_set")))
    affineStart = at;
  brackets.push_back(at);
  return reach(brackets.size());
}

/// A `<` or a `>` may be a comparison, which has no partner.
void TextScanner::close(char opener) {
  while (opener != '<' && !brackets.empty() && text[brackets.back()] == '<')
    brackets.pop_back();
  if (!brackets.empty() && text[brackets.back()] == opener)
    brackets.pop_back();
  if (affineStart && (brackets.empty() || brackets.back() < *affineStart))
    affineStart.reset();
}

LogicalResult TextScanner::scanAlias() {
  size_t end = at + 1;
  while (end < text.size() &&
         (llvm::isAlnum(text[end]) || StringRef("_$.-").contains(text[end])) &&
         !text.substr(end).starts_with("->"))
    ++end;
  StringRef name = text.slice(at, end), rest = text.substr(end).ltrim();
  if (brackets.empty() && rest.consume_front("=")) {
    defining = &aliases[name];
    definitionStart = text.size() - rest.ltrim().size();
    at = definitionStart - 1;
    return success();
  }
  Alias used = aliases.lookup(name);
  if (defining &&
      (defining->growth += used.length + used.growth) > maxAliasGrowth)
    return emitError(locate(), "other aliases add ")
           << defining->growth << " characters to this one; the limit is "
           << maxAliasGrowth;
  LogicalResult result = reach(brackets.size() + used.depth);
  at = end - 1;
  return result;
}

LogicalResult TextScanner::scan() {
  constexpr StringLiteral openers = "([{<", closers = ")]}>";
  if (vyre::looksLikeUtf16(text))
    return emitError(locate(),
                     "this looks like UTF-16 that is damaged or has no "
                     "byte-order mark; save the file as UTF-8");
  for (; at < text.size(); ++at) {
    if (affineStart && at - *affineStart > maxAffineLength)
      return emitError(locate(), "an affine expression is longer than ")
             << maxAffineLength << " characters";
    char next = text[at];
    if (llvm::isAlnum(next) || next == ' ')
      continue;
    StringRef rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = std::min(text.find_first_of("\n\r", at), text.size()) - 1;
    } else if (next == '"') {
      skipString();
    } else if (rest.starts_with("->")) {
      ++at;
    } else if ((next == '\n' || next == '\r') && defining && brackets.empty()) {
      std::exchange(defining, nullptr)->length = at - definitionStart;
    } else if (next == '#' || next == '!') {
      if (failed(scanAlias()))
        return failure();
    } else if (openers.contains(next)) {
      if (failed(open()))
        return failure();
    } else if (size_t kind = closers.find(next); kind != StringRef::npos) {
      close(openers[kind]);
    }
  }
  return success();
}

static LogicalResult checkRegions(Block &top) {
  SmallVector<std::pair<Block *, size_t>> pending = {{&top, 0}};
  while (!pending.empty()) {
    auto [block, depth] = pending.pop_back_val();
    if (depth > maxDepth)
      return refuseDepth(block->getParent()->getLoc(), "regions", depth);
    for (Operation &op : *block)
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          pending.emplace_back(&inner, depth + 1);
  }
  return success();
}

/// Reads the bytecode on a stack that is deep enough for as many nested regions
/// as could fit in the file. Only the part of the stack that is used takes
/// memory.
static LogicalResult checkBytecode(llvm::MemoryBufferRef source,
                                   MLIRContext &context) {
  constexpr uint64_t leastStack = 8 << 20, mostStack = 1 << 30, perByte = 128;
  std::optional<unsigned> stackSize =
      std::min(leastStack + perByte * source.getBufferSize(), mostStack);
  LogicalResult result = failure();
  llvm::thread(stackSize, [&] {
    Block top;
    if (succeeded(readBytecodeFile(
            source, &top, ParserConfig(&context, /*verifyAfterParse=*/false))))
      result = checkRegions(top);
    // Erase from the inside out. From the outside in, each level would visit
    // all those within it, which is quadratic.
    top.dropAllReferences();
    top.walk([](Operation *op) { op->erase(); });
  }).join();
  return result;
}

std::unique_ptr<llvm::MemoryBuffer>
vyre::copySource(llvm::MemoryBufferRef source) {
  std::string storage;
  return llvm::MemoryBuffer::getMemBufferCopy(
      decodeText(source.getBuffer(), storage), source.getBufferIdentifier());
}

LogicalResult vyre::checkNesting(llvm::MemoryBufferRef source,
                                 MLIRContext &context) {
  return isBytecode(source) ? checkBytecode(source, context)
                            : TextScanner(source, context).scan();
}

OwningOpRef<ModuleOp> vyre::parseModule(llvm::SourceMgr &sources,
                                        MLIRContext &context,
                                        const ShaderOptions &shader) {
  llvm::MemoryBufferRef source =
      *sources.getMemoryBuffer(sources.getMainFileID());
  if (isWGSL(source))
    return importWGSL(source, context, shader);
  if (failed(checkNesting(source, context)))
    return nullptr;
  return parseSourceFile<ModuleOp>(sources, &context);
}
