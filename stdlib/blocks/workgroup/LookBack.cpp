//===- LookBack.cpp - A scan across workgroups, in one pass ---------------===//

#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scan.h"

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

struct LookBack::State {
  U32 flag;
  Value value;
};

/// The states of the tiles just before some end, one in each lane.
struct LookBack::Window {
  /// The tile's total or prefix. It is the identity in the lanes before the
  /// last one with a prefix, since that prefix already includes them.
  Value value;
  Bool hasPrefix;
};

LookBack::LookBack(Type valueType, const Target &target)
    : valueType(valueType), pieceBits(target.int64Atomics ? 32 : 16),
      numCells(valueType.countWords() * (32 / pieceBits)) {}

AnyArray LookBack::allocate(Program &p, U64 numTiles) const {
  return p.allocAny(Type::integer(2 * pieceBits), numTiles * numCells,
                    /*isZeroed=*/true);
}

void LookBack::publish(Value states, U32 tile, uint32_t flag,
                       Value value) const {
  U32 cell = tile * numCells;
  for (Value bits : emit::toWords(value)) {
    U32 word = U32::fromValue(bits);
    if (pieceBits == 32) {
      Buffer<U64>(states).atomicMax(cell, U64(word) | uint64_t(flag) << 32);
    } else {
      Buffer<U32>(states).atomicMax(cell, (word & 0xffff) | flag << 16);
      Buffer<U32>(states).atomicMax(cell + 1, word >> 16 | flag << 16);
    }
    cell += 32 / pieceBits;
  }
}

LookBack::State LookBack::read(Value states, U32 tile) const {
  std::vector<U32> flags;
  auto readPiece = [&](uint32_t position) {
    U32 index = tile * numCells + position;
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

LookBack::Window
LookBack::readWindow(Kernel &k, const Monoid &monoid, Value states, U32 end,
                     const std::function<Value(U32)> &recompute) const {
  // Lanes that fall before tile 0 act as tiles whose prefix is the identity.
  U32 tile = end - k.subgroupSize() + k.laneId();
  Var<U32> flag = select(tile < end, U32(Missing), HasPrefix);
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
      Value total = recompute(end - k.subgroupSize() + lastMissing - 1);
      If(k.laneId() + 1 == lastMissing, [&] {
        publish(states, tile, HasTotal, total);
        flag = HasTotal;
        value.set(total);
      });
    });
  });
  return {emit::select((k.laneId() + 1 >= lastPrefix).toValue(), value.get(),
                       monoid.identity()),
          lastPrefix != 0};
}

Value LookBack::run(Kernel &k, const Monoid &monoid, Value states, U32 tile,
                    Value total,
                    const std::function<Value(U32)> &recompute) const {
  If(k.laneId() == 0, [&] { publish(states, tile, HasTotal, total); });

  Accumulator prefix(monoid);
  Var<U32> end = tile;
  // Float sums depend on their order. So for floats the loop goes back until it
  // finds a prefix, and then returns, adding the tiles from left to right.
  Var<Bool> isReturning = false;
  Loop([&] {
    Window window = readWindow(k, monoid, states, end, recompute);
    if (!valueType.hasFloats()) {
      prefix.prepend(reduceSubgroup(k, monoid, window.value));
      If(window.hasPrefix, [&] { Break(); });
      end -= k.subgroupSize();
      return;
    }
    If(window.hasPrefix, [&] {
      prefix.set(monoid.identity());
      isReturning = true;
    });
    If(isReturning, [&] {
      For(0, k.subgroupSize(), [&](U32 lane) {
        prefix.append(emit::shuffle(window.value, lane.toValue()));
      });
      If(end == tile, [&] { Break(); });
    });
    end += select(isReturning, k.subgroupSize(), -k.subgroupSize());
  });

  If(k.laneId() == 0, [&] {
    publish(states, tile, HasPrefix, monoid.combine(prefix.get(), total));
  });
  return prefix.get();
}

ChainedScan::ChainedScan(Program &p, const Target &target, Monoid monoid,
                         U64 numTiles)
    : target(target), monoid(std::move(monoid)),
      lookBack(this->monoid.type, target),
      states(lookBack.allocate(p, numTiles)), tickets(p.alloc<U32>(1)) {}

Value ChainedScan::findPrefix(Kernel &k, U32 tile, Value total,
                              const std::function<Value(U32)> &recompute) {
  Value shared =
      emit::array(monoid.type, 1, Space::Workgroup, /*isZeroed=*/false);
  If(k.subgroupId() == 0, [&] {
    Value prefix =
        lookBack.run(k, monoid, states.writeAny(), tile, total, recompute);
    If(k.laneId() == 0, [&] { storeAny(shared, 0, prefix); });
  });
  k.barrier(Ordered::Workgroup);
  return loadAny(shared, 0);
}

} // namespace vyre::dsl
