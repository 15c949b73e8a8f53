//===- LookBack.cpp - A scan across workgroups, in one pass ---------------===//

#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scan.h"

#include "Format.h"

namespace vyre::dsl {

U32 takeTicket(Kernel &k, const Target &target, Buffer<U32> counter) {
  auto ticket = k.shared<U32>(1, uninit);
  If(k.localIndex() == 0, [&] { ticket[0] = counter.atomicAdd(0, 1); });
  k.barrier(Ordered::Workgroup);
  U32 tile = k.assumeUniform(ticket[0]);
  return target.worstSchedule ? k.numWorkgroups() - 1 - tile : tile;
}

namespace {
enum Flag : uint32_t { Missing, HasTotal, HasPrefix };
} // namespace

/// Far longer than a running workgroup takes to publish.
static constexpr uint32_t maxSpins = 64;
/// The same cell of this many consecutive tiles lies together, so that a
/// subgroup reads it in few accesses.
static constexpr uint32_t tilesPerBlock = 32;
/// Sparse states have at least a cache line each, and are read a few at a time.
static constexpr uint32_t cellsPerLine = 16,
                          sparseWindow = format::minFullSubgroupSize;

struct LookBack::State {
  U32 flag;
  Value value;
};

/// The states of consecutive tiles, one in each lane.
struct LookBack::Window {
  /// The tile's total or prefix. It is the identity in the lanes before the
  /// last one with a prefix, since that prefix already includes them.
  Value value;
  /// One more than that lane, or 0.
  U32 lastPrefix;
};

LookBack::LookBack(Type valueType, const Target &target, bool isSparse)
    : valueType(valueType), isSparse(isSparse),
      pieceBits(target.int64Atomics ? 32 : 16),
      numCells(valueType.countWords() * (32 / pieceBits)),
      stride(isSparse ? std::max(numCells, cellsPerLine) : numCells) {}

AnyArray LookBack::allocate(Program &p, U64 numTiles) const {
  U64 room = divideCeil(numTiles, tilesPerBlock) * tilesPerBlock;
  return p.allocAny(Type::integer(2 * pieceBits),
                    (isSparse ? numTiles : room) * stride, /*isZeroed=*/true);
}

U32 LookBack::locateCell(U32 tile, uint32_t position) const {
  if (isSparse || numCells == 1)
    return tile * stride + position;
  return (tile / tilesPerBlock * stride + position) * tilesPerBlock +
         tile % tilesPerBlock;
}

void LookBack::publish(Value states, U32 tile, uint32_t flag,
                       Value value) const {
  uint32_t position = 0;
  for (Value bits : emit::toWords(value)) {
    U32 word = U32::fromValue(bits);
    if (pieceBits == 32) {
      Buffer<U64>(states).atomicMax(locateCell(tile, position++),
                                    U64(word) | uint64_t(flag) << 32);
      continue;
    }
    for (const U32 &piece : {word & 0xffff, word >> 16})
      Buffer<U32>(states).atomicMax(locateCell(tile, position++),
                                    piece | flag << 16);
  }
}

LookBack::State LookBack::read(Value states, U32 tile) const {
  std::vector<U32> flags;
  auto readPiece = [&](uint32_t position) {
    U32 index = locateCell(tile, position);
    U64 cell = pieceBits == 32 ? Buffer<U64>(states).atomicLoad(index)
                               : U64(Buffer<U32>(states).atomicLoad(index));
    flags.emplace_back(cell >> pieceBits);
    return U32(cell);
  };
  std::vector<Value> words;
  for (uint32_t position = 0; position < numCells; position += 32 / pieceBits) {
    U32 word = readPiece(position);
    if (pieceBits == 16)
      word = (word & 0xffff) | readPiece(position + 1) << 16;
    words.push_back(word.toValue());
  }
  // If the cells' flags differ, the state is only half written.
  U32 flag = flags.front();
  for (const U32 &other : std::span(flags).subspan(1))
    flag = select(other == flag, flag, Missing);
  return {flag, emit::fromWords(valueType, words)};
}

/// One more than the last lane in which `condition` holds, or 0.
static U32 findLast(Kernel &k, Bool condition) {
  return k.subgroupReduce(Combiner::MaxU, select(condition, k.laneId() + 1, 0));
}

/// A lane whose tile is not wanted has the identity, with `otherFlag`.
LookBack::Window LookBack::readWindow(Kernel &k, const Monoid &monoid,
                                      Value states, U32 first, Bool isWanted,
                                      U32 otherFlag,
                                      const Recompute &recompute) const {
  U32 tile = first + k.laneId();
  Var<U32> flag = select(isWanted, U32(Missing), otherFlag);
  Accumulator value(monoid);

  Var<U32> spins, lastPrefix;
  Loop([&] {
    If(flag == Missing, [&] {
      State state = read(states, tile);
      flag = state.flag;
      value.set(state.value);
    });
    lastPrefix = findLast(k, flag == HasPrefix);
    U32 lastMissing = findLast(k, flag == Missing);
    If(lastMissing <= lastPrefix, [&] { Break(); });
    spins += 1;
    If(spins > maxSpins, [&] {
      Value total = recompute(first + lastMissing - 1);
      If(k.laneId() + 1 == lastMissing, [&] {
        publish(states, tile, HasTotal, total);
        flag = HasTotal;
        value.set(total);
      });
    });
  });
  return {emit::select((k.laneId() + 1 >= lastPrefix).toValue(), value.get(),
                       monoid.identity()),
          lastPrefix};
}

void LookBack::publishTotal(Value states, U32 tile, Value total) const {
  publish(states, tile, HasTotal, total);
}

void LookBack::publishPrefix(Value states, U32 tile, Value prefix) const {
  publish(states, tile, HasPrefix, prefix);
}

Value LookBack::gatherTotals(Kernel &k, const Monoid &monoid, Value states,
                             U32 first, U32 count,
                             const Recompute &recompute) const {
  return readWindow(k, monoid, states, first, k.laneId() < count, HasTotal,
                    recompute)
      .value;
}

Value LookBack::findPrefix(Kernel &k, const Monoid &monoid, Value states,
                           U32 tile, const Recompute &recompute) const {
  Accumulator prefix(monoid);
  Var<U32> end = tile;
  // Float sums depend on their order. So for floats the loop goes back until it
  // finds a prefix, and then returns, adding the tiles from left to right.
  Var<Bool> isReturning = false;
  U32 width = isSparse ? U32(sparseWindow) : k.subgroupSize();
  Loop([&] {
    // Lanes that fall before tile 0 act as tiles whose prefix is the identity.
    U32 first = end - width;
    Window window = readWindow(
        k, monoid, states, first, first + k.laneId() < end,
        select(k.laneId() < width, U32(HasPrefix), HasTotal), recompute);
    Bool hasPrefix = window.lastPrefix != 0;
    if (!valueType.hasFloats()) {
      prefix.prepend(reduceSubgroup(k, monoid, window.value));
      If(hasPrefix, [&] { Break(); });
      end -= width;
      return;
    }
    If(hasPrefix, [&] {
      prefix.set(
          emit::shuffle(window.value, (window.lastPrefix - 1).toValue()));
      isReturning = true;
    });
    If(isReturning, [&] {
      For(window.lastPrefix, width, [&](U32 lane) {
        prefix.append(emit::shuffle(window.value, lane.toValue()));
      });
      If(end == tile, [&] { Break(); });
    });
    end += select(isReturning, width, -width);
  });
  return prefix.get();
}

// A lone tile needs no scratch, so nothing is cleared before it runs. Every
// running tile reads the latest groups' states, so those are sparse.
ChainedScan::ChainedScan(Program &p, const Target &target, Monoid monoid,
                         U64 numTiles)
    : target(target), monoid(std::move(monoid)),
      tiles(this->monoid.type, target),
      groups(this->monoid.type, target, /*isSparse=*/true),
      tileStates(tiles.allocate(p, select(numTiles > 1, numTiles, 0))),
      tickets(p.alloc<U32>(U64(numTiles > 1))) {
  uint32_t minGroupSize =
      target.subgroupSize ? target.subgroupSize : format::minFullSubgroupSize;
  if (this->monoid.type.hasFloats())
    groupStates.emplace(groups.allocate(p, numTiles / minGroupSize));
}

U32 ChainedScan::takeTile(Kernel &k) {
  return takeTicket(k, target, tickets.write());
}

Value ChainedScan::findPrefix(Kernel &k, U32 tile, Value total,
                              const LookBack::Recompute &recompute,
                              const emit::Body &meanwhile) {
  If(k.subgroupId() == 0 && k.laneId() == 0,
     [&] { tiles.publishTotal(tileStates.writeAny(), tile, total); });
  meanwhile();
  if (groupStates)
    return findPrefixByGroups(k, tile, total, recompute);
  Value shared =
      emit::array(monoid.type, 1, Space::Workgroup, /*isZeroed=*/false);
  If(k.subgroupId() == 0, [&] {
    Value states = tileStates.writeAny();
    Value prefix = tiles.findPrefix(k, monoid, states, tile, recompute);
    If(k.laneId() == 0, [&] {
      tiles.publishPrefix(states, tile, monoid.combine(prefix, total));
      storeAny(shared, 0, prefix);
    });
  });
  k.barrier(Ordered::Workgroup);
  return loadAny(shared, 0);
}

Value ChainedScan::findPrefixByGroups(Kernel &k, U32 tile, Value total,
                                      const LookBack::Recompute &recompute) {
  // A group's total is published a round trip after those of its tiles, so the
  // nearest groups are added up afresh. Part 0 is the tile's own group, and
  // each further part the group before, but that the last is all the rest.
  constexpr uint32_t numNear = 3, farPart = numNear + 1;
  Value parts = emit::array(monoid.type, farPart + 2, Space::Workgroup,
                            /*isZeroed=*/false);
  constexpr uint32_t beforeTile = farPart + 1;
  U32 width = k.subgroupSize(), group = tile / width, place = tile % width;
  auto gather = [&](U32 which, U32 count) {
    return tiles.gatherTotals(k, monoid, tileStates.writeAny(), which * width,
                              count, recompute);
  };
  Bool isLast = place + 1 == width;

  For(k.subgroupId(), farPart, k.numSubgroups(), [&](U32 part) {
    Bool isOwn = part == 0 && k.laneId() == place;
    Value others =
        gather(group - part,
               select(part == 0, place, select(part <= group, width, 0)));
    Scanned within =
        scanSubgroup(k, monoid, emit::select(isOwn.toValue(), total, others));
    If(k.laneId() == place, [&] { storeAny(parts, part, within.total); });
    If(isOwn, [&] {
      storeAny(parts, beforeTile, within.before);
      If(isLast, [&] {
        groups.publishTotal(groupStates->writeAny(), group, within.total);
      });
    });
  });
  If(k.subgroupId() + 1 == k.numSubgroups(), [&] {
    Value before = groups.findPrefix(
        k, monoid, groupStates->writeAny(), group - min(group, numNear),
        [&](U32 missing) {
          return scanSubgroup(k, monoid, gather(missing, width)).total;
        });
    If(k.laneId() == 0, [&] { storeAny(parts, farPart, before); });
  });
  k.barrier(Ordered::Workgroup);

  Value before = loadAny(parts, farPart);
  for (uint32_t part = numNear; part != 0; --part)
    before = monoid.combine(before, loadAny(parts, part));
  If(isLast && k.localIndex() == 0, [&] {
    groups.publishPrefix(groupStates->writeAny(), group,
                         monoid.combine(before, loadAny(parts, 0)));
  });
  return monoid.combine(before, loadAny(parts, beforeTile));
}

} // namespace vyre::dsl
