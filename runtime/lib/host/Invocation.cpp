//===- Invocation.cpp - One run of an entry on memrefs --------------------===//

#include "Invocation.h"

using namespace vyre;
using namespace vyre::rt;

//===----------------------------------------------------------------------===//
// Sites
//===----------------------------------------------------------------------===//

bool Site::hasAliasedKernel() const {
  return aliased || bundle->findEntry(entry + format::aliasedSuffix).ok();
}

StatusOr<const VyreEntry *> Site::getSignature() {
  if (!signature) {
    VYRE_ASSIGN(size_t index, bundle->findEntry(entry));
    signature = &bundle->getSignature(index);
  }
  return signature;
}

StatusOr<Callee *> Site::getCallee(bool isAliased) {
  std::unique_ptr<Callee> &callee = isAliased ? aliased : plain;
  if (callee)
    return callee.get();
  std::string name = isAliased ? entry + format::aliasedSuffix : entry;
  if (runner) {
    VYRE_ASSIGN(size_t index, bundle->findEntry(name));
    callee = Callee::create(*runner, bundle->getSignature(index));
  } else {
    VYRE_ASSIGN(callee, Callee::create(device, bundle, name));
  }
  return callee.get();
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

static bool isBase(const VyreParameter &parameter) {
  return parameter.kind == VYRE_PARAMETER_SCALAR &&
         std::string_view(parameter.name).ends_with(format::baseSuffix);
}

Status Invocation::readOperands(const int64_t *words, const Heap &heap) {
  VYRE_ASSIGN(const VyreEntry *entry, site.getSignature());
  if (entry->isKernel)
    for (uint64_t &extent : grid)
      extent = *words++;
  operands.reserve(entry->parameterCount);
  for (const VyreParameter *parameter :
       std::span(entry->parameters, entry->parameterCount)) {
    if (parameter->kind != VYRE_PARAMETER_SCALAR) {
      VYRE_ASSIGN(MemRef memref, MemRef::read(words, heap));
      operands.push_back(
          {parameter->name, memref, parameter->kind == VYRE_PARAMETER_STATE});
    } else if (!isBase(*parameter)) {
      scalars.emplace_back(parameter->name, *words++);
    }
  }
  for (const VyreResult *result :
       std::span(entry->results, entry->resultCount)) {
    VYRE_ASSIGN(MemRef memref, MemRef::read(words, heap));
    results.push_back({result->name, memref, true});
  }
  return {};
}

bool Invocation::needsAliasedKernel() const {
  for (const Operand &written : operands)
    for (const Operand &other : operands)
      if (written.isWritten && &written != &other &&
          written.memref.span.overlaps(other.memref.span))
        return site.hasAliasedKernel();
  return false;
}

StatusOr<const Invocation::Operand *>
Invocation::findOperand(std::string_view name) const {
  auto operand = std::ranges::find(operands, name, &Operand::name);
  if (operand == operands.end())
    return fail(VYRE_INVALID_ARGUMENT, "there is no memref called '", name,
                "'");
  return &*operand;
}

//===----------------------------------------------------------------------===//
// Binding
//===----------------------------------------------------------------------===//

Status Invocation::checkApart(const Operand &operand,
                              std::span<const Operand *const> others) {
  for (const Operand *other : others)
    if ((operand.isWritten || other->isWritten) &&
        operand.memref.span.overlaps(other->memref.span))
      return fail(VYRE_INVALID_ARGUMENT, "'",
                  (operand.isWritten ? &operand : other)->name,
                  "' is written, so it may not overlap '",
                  (operand.isWritten ? other : &operand)->name, "'");
  return {};
}

bool Invocation::claim(const Heap::Block *block, bool isWritten) {
  if (!callee->getDeviceCall())
    return false;
  for (auto [other, isOtherWritten] : claims)
    if (other == block && (isWritten || isOtherWritten))
      return false;
  claims.emplace_back(block, isWritten);
  return true;
}

static Bytes getWhole(const Heap::Block &block) {
  return {{&*block.buffer, 0}, block.size};
}

Status Invocation::bindElements(const VyreParameter &parameter,
                                const Operand &operand) {
  const MemRef &memref = operand.memref;
  VYRE_TRY(checkApart(operand, bound));
  bound.push_back(&operand);
  if (memref.isWholeBuffer() && claim(memref.block, operand.isWritten))
    return callee->setBuffer(parameter.name, getWhole(*memref.block));
  VYRE_ASSIGN(Bytes copy, callee->allocate(memref.getBytes()));
  VYRE_TRY(memref.gather(copy.place));
  if (operand.isWritten)
    writeBacks.push_back({&memref, copy.place, /*isGathered=*/true});
  return callee->setBuffer(parameter.name, copy);
}

/// What a kernel adds to a memref's offset, if the buffer starts at `origin`.
/// It may be negative, and then wraps as the kernel's sum does.
static uint32_t getBase(const MemRef &memref, uintptr_t origin) {
  return static_cast<int64_t>(memref.aligned - origin) /
         static_cast<int64_t>(memref.elementSize);
}

Status Invocation::bindMembers(const VyreParameter &parameter,
                               std::span<Member> members) {
  for (const Member &member : members)
    VYRE_TRY(checkApart(*member.operand, bound));
  const Heap::Block *block = members.front().operand->memref.block;
  uint64_t elementSize = parameter.type->size;
  bool isInOneBlock = block && block->size % elementSize == 0;
  for (const Member &member : members) {
    const MemRef &memref = member.operand->memref;
    bound.push_back(member.operand);
    isInOneBlock = isInOneBlock && memref.block == block &&
                   (memref.aligned - block->address) % memref.elementSize == 0;
  }
  if (!isInOneBlock || !claim(block, parameter.kind == VYRE_PARAMETER_STATE))
    return stageMembers(parameter, members);
  for (const Member &member : members)
    VYRE_TRY(callee->setScalar(
        member.base, getBase(member.operand->memref, block->address)));
  return callee->setBuffer(parameter.name, getWhole(*block));
}

/// Spans that overlap are copied as one, and the others follow each other.
Status Invocation::stageMembers(const VyreParameter &parameter,
                                std::span<Member> members) {
  struct Piece {
    const MemRef *first;
    Span span;
    uint64_t offset;
  };
  std::ranges::sort(members, {}, [](const Member &member) {
    return member.operand->memref.span.begin;
  });
  std::vector<Piece> pieces;
  std::vector<uint64_t> offsets;
  uint64_t total = 0;
  for (const Member &member : members) {
    const MemRef &memref = member.operand->memref;
    if (!memref.count) {
      offsets.push_back(0);
      VYRE_TRY(callee->setScalar(member.base, 0));
      continue;
    }
    if (pieces.empty() || !pieces.back().span.overlaps(memref.span))
      pieces.push_back({&memref, memref.span, total});
    Piece &piece = pieces.back();
    piece.span.end = std::max(piece.span.end, memref.span.end);
    total = piece.offset + piece.span.size();
    uintptr_t origin = piece.span.begin - piece.offset;
    if (offsets.emplace_back(memref.span.begin - origin) % memref.elementSize)
      return fail(
          VYRE_INVALID_ARGUMENT, "'", member.operand->name,
          "' overlaps another memref, and their elements do not line up");
    VYRE_TRY(callee->setScalar(member.base, getBase(memref, origin)));
  }

  VYRE_ASSIGN(Bytes copy, callee->allocate(total));
  for (const Piece &piece : pieces)
    VYRE_TRY(copyBytes(copy.place + piece.offset,
                       piece.first->locate(piece.span.begin),
                       piece.span.size()));
  for (size_t i = 0; i < members.size(); ++i)
    if (const Operand *operand = members[i].operand; operand->isWritten)
      writeBacks.push_back(
          {&operand->memref, copy.place + offsets[i], /*isGathered=*/false});
  return callee->setBuffer(parameter.name, copy);
}

Status Invocation::bindArguments() {
  const VyreEntry &entry = callee->getSignature();
  if (entry.isKernel)
    VYRE_TRY(callee->setGrid(grid));
  for (auto [name, bits] : scalars)
    VYRE_TRY(callee->setScalar(name, bits));
  for (size_t i = 0; i < entry.parameterCount; ++i) {
    const VyreParameter &parameter = *entry.parameters[i];
    if (parameter.kind == VYRE_PARAMETER_SCALAR)
      continue;
    std::vector<Member> members;
    while (i + 1 < entry.parameterCount && isBase(*entry.parameters[i + 1])) {
      std::string_view name = entry.parameters[++i]->name;
      name.remove_suffix(std::string_view(format::baseSuffix).size());
      VYRE_ASSIGN(const Operand *operand, findOperand(name));
      members.push_back({operand, entry.parameters[i]->name});
    }
    if (!members.empty()) {
      VYRE_TRY(bindMembers(parameter, members));
      continue;
    }
    VYRE_ASSIGN(const Operand *operand, findOperand(parameter.name));
    VYRE_TRY(bindElements(parameter, *operand));
  }
  return {};
}

/// A result may take the place of an input, since it is written last.
Status Invocation::bindResults() {
  std::erase_if(bound,
                [](const Operand *operand) { return !operand->isWritten; });
  for (const Operand &result : results) {
    VYRE_TRY(checkApart(result, bound));
    bound.push_back(&result);
    const MemRef &memref = result.memref;
    Call *call = callee->getDeviceCall();
    if (!call)
      continue;
    VYRE_ASSIGN(uint64_t capacity, call->getResultCapacity(result.name));
    if (memref.isWholeBuffer() && capacity <= memref.getBytes() &&
        claim(memref.block, /*isWritten=*/true))
      VYRE_TRY(call->setResultBuffer(result.name, &*memref.block->buffer));
  }
  return {};
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Status Invocation::bringBack(int64_t *lengths) {
  for (size_t i = 0; i < results.size(); ++i) {
    const auto &[name, memref, isWritten] = results[i];
    VYRE_ASSIGN(Bytes result, callee->getResult(i));
    uint64_t length = lengths[i] = result.size / memref.elementSize;
    if (length > memref.count)
      return fail(VYRE_INVALID_ARGUMENT, "the result '", name, "' has ", length,
                  " elements, and its memref has room for ", memref.count);
    if (!memref.block || !result.place.buffer ||
        !result.place.buffer->getRegion().startsAt(
            memref.block->buffer->getRegion()))
      VYRE_TRY(memref.scatter(result.place, length));
  }
  for (auto [memref, copy, isGathered] : writeBacks)
    VYRE_TRY(isGathered ? memref->scatter(copy, memref->count)
                        : copyBytes(memref->locate(memref->span.begin), copy,
                                    memref->span.size()));
  return {};
}

Status Invocation::run(const int64_t *words, const Heap &heap,
                       const VyreRunOptions &options, int64_t *lengths) {
  VYRE_TRY(readOperands(words, heap));
  VYRE_ASSIGN(callee, site.getCallee(needsAliasedKernel()));
  VYRE_TRY(bindArguments());
  VYRE_TRY(bindResults());
  VYRE_ASSIGN(event, callee->start(options));
  return bringBack(lengths);
}

Invocation::~Invocation() {
  if (callee)
    callee->release();
}
