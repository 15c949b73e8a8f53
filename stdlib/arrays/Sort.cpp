//===- Sort.cpp - vyre.sort.radix -----------------------------------------===//
//
// Onesweep (Adinets and Merrill, 2022). One pass counts every digit of every
// key. Then, for each digit, one pass ranks a tile's keys in its workgroup,
// learns by looking back where each value of the digit goes, and writes the
// keys there.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scan.h"

#include <algorithm>

using namespace vyre::dsl;

static constexpr uint32_t digitBits = 8;
/// Also the workgroup's size: an invocation looks after one value of the digit.
static constexpr uint32_t radix = 1 << digitBits;
/// The sets of counters in a workgroup. If there are more subgroups than this,
/// those that share a set take turns.
static constexpr uint32_t numCounterSets = 8;

/// A tile's state for one value of the digit is a flag above a count. There are
/// fewer than 2^30 keys.
static constexpr uint32_t hasCount = 1u << 30, hasPrefix = 2u << 30;

/// The keys for each invocation: as many as fit in workgroup memory beside the
/// counters, and in registers.
template <typename Key>
static uint32_t chooseNumRows(const vyre::Target &target, bool hasValues) {
  uint32_t itemSize = Key::width / 8 + (hasValues ? 4 : 0);
  constexpr uint32_t maxBytes = 144;
  constexpr uint32_t otherBytes = (numCounterSets + 3) * radix * 4;
  uint32_t room =
      target.maxSharedBytes - std::min(target.maxSharedBytes, otherBytes);
  return std::clamp(room / (radix * itemSize), 1u, maxBytes / itemSize);
}

namespace {
/// Maps keys to unsigned integers in the order that is wanted, and back.
template <typename Key>
struct KeyOrder {
  static constexpr typename Key::Host top = typename Key::Host(1)
                                            << (Key::width - 1);

  Key encode(Value key) const {
    Key bits = Key::fromValue(emit::bitcast(key, Key::getType()));
    if (type.hasFloats())
      bits ^= select(bits >= top, ~Key(0), top);
    else if (isSigned)
      bits ^= top;
    return isDescending ? ~bits : bits;
  }

  Value decode(Key bits) const {
    if (isDescending)
      bits = ~bits;
    if (type.hasFloats())
      bits ^= select(bits >= top, Key(top), ~Key(0));
    else if (isSigned)
      bits ^= top;
    return emit::bitcast(bits.toValue(), type);
  }

  Type type;
  bool isSigned, isDescending;
};

/// The parameters of the kernel that sorts by one digit.
struct SweepParameters {
  Value keys, values;
  Input<U32> starts;
  U32 place;
  Value sortedKeys, sortedValues;
  Buffer<U32> states, tickets;
};

/// One workgroup's work on one tile.
template <typename Key>
class Sweep {
public:
  Sweep(Kernel &k, const SweepParameters &given, KeyOrder<Key> order,
        const vyre::Target &target)
      : k(k), given(given), order(order), target(target),
        numRows(chooseNumRows<Key>(target, bool(given.values))),
        maskWords(target.subgroupSize ? (target.subgroupSize + 31) / 32 : 4),
        tileSize(numRows * radix), me(getRank(k)), length(lengthOf(given.keys)),
        tile(takeTicket(k, target, given.tickets)),
        counters(k.shared<U32>(numCounterSets * radix)),
        shifts(k.shared<U32>(radix, uninit)),
        stagedKeys(k.shared<Key>(tileSize, uninit)) {
    if (given.values)
      stagedValues = k.shared<U32>(tileSize, uninit);
  }

  void run();

private:
  U32 getDigit(const Key &key) const {
    return U32(key >> given.place * digitBits) % radix;
  }
  /// Keys past the end come last, so that their stores are out of bounds.
  Key loadKey(U32 index) const {
    return select(index < length, order.encode(loadAny(given.keys, index)),
                  ~Key(0));
  }

  U32 getIndex(U32 row) const {
    return tile * tileSize +
           (k.subgroupId() * numRows + row) * k.subgroupSize() + k.laneId();
  }
  U32 getNumTurns() const {
    return divideCeil(radix / k.subgroupSize(), numCounterSets);
  }
  U32 getCounter(const Key &key) const {
    return k.subgroupId() / getNumTurns() * radix + getDigit(key);
  }

  std::vector<Key> loadKeys() const;
  void takeTurns(const emit::Body &body);
  U32 rankRow(const Key &key);
  void stageStably();
  U32 lookBack();
  Bool storeTile();

  Kernel &k;
  SweepParameters given;
  KeyOrder<Key> order;
  const vyre::Target &target;
  /// `maskWords` is how much of a ballot can be set.
  uint32_t numRows, maskWords, tileSize;
  U32 me, length, tile;
  /// `shifts` leads from a place in the sorted tile to one in the output.
  Buffer<U32> counters, shifts;
  Buffer<Key> stagedKeys;
  std::optional<Buffer<U32>> stagedValues;
};
} // namespace

/// Gives each lane the number of keys with its digit that the counter has seen
/// before its own, and counts them all.
template <typename Key>
U32 Sweep<Key>::rankRow(const Key &key) {
  U32 digit = getDigit(key);
  U32x4 peers = k.ballot(true);
  for (uint32_t bit = 0; bit < digitBits; ++bit) {
    Bool isSet = (digit & 1 << bit) != 0;
    U32x4 set = k.ballot(isSet);
    for (uint32_t word = 0; word < maskWords; ++word)
      peers[word] &= select(isSet, set[word], ~set[word]);
  }
  U32 before, count, leader;
  for (uint32_t word = 0; word < maskWords; ++word) {
    U32 lanes = k.laneId() - min(k.laneId(), 32 * word);
    before += popCount(peers[word] &
                       select(lanes < 32, (1 << lanes) - 1, UINT32_MAX));
    count += popCount(peers[word]);
    leader = select(peers[word] != 0,
                    32 * word + 31 - leadingZeros(peers[word]), leader);
  }
  Var<U32> seen;
  If(k.laneId() == leader,
     [&] { seen = counters.atomicAdd(getCounter(key), count); });
  // Every lane waits for the update here, so the next row's comes after it.
  return k.shuffle(seen.get(), leader) + before;
}

/// The keys in earlier tiles whose digit is this invocation's. It ends with a
/// barrier.
template <typename Key>
U32 Sweep<Key>::lookBack() {
  constexpr uint32_t maxSpins = 256;
  // The states that are read at once.
  constexpr uint32_t window = 4;
  auto stuck = k.shared<U32>(1);
  auto counts = k.shared<U32>(radix, uninit);
  // The tiles before `end` are still to be added.
  Var<U32> sum, end = tile;
  Loop([&] {
    Var<U32> spins;
    While([&] { return end != 0 && spins < maxSpins; },
          [&] {
            std::vector<U32> states;
            for (uint32_t back = 1; back <= window; ++back)
              states.push_back(
                  given.states.atomicLoad((end - back) * radix + me));
            Bool goesOn = true;
            for (const U32 &state : states) {
              goesOn = goesOn && state != 0 && end != 0;
              sum += select(goesOn, state % hasCount, 0);
              end = select(goesOn, select(state >= hasPrefix, U32(0), end - 1),
                           end);
            }
            spins += U32(states.front() == 0);
          });
    If(end != 0, [&] { stuck.atomicMax(0, end); });
    counts[me] = 0;
    k.barrier(Ordered::Workgroup);
    U32 missing = k.assumeUniform(stuck[0]);
    If(missing == 0, [&] { Break(); });

    // Its workgroup may not be running, so this one counts that tile.
    For((missing - 1) * tileSize + me, missing * tileSize, radix,
        [&](U32 index) { counts.atomicAdd(getDigit(loadKey(index)), 1); });
    k.barrier(Ordered::Workgroup);
    If(end == missing, [&] {
      end -= 1;
      sum += counts[me];
      given.states.atomicMax(end * radix + me, counts[me] | hasCount);
    });
    If(me == 0, [&] { stuck[0] = 0; });
    k.barrier(Ordered::Workgroup);
  });
  return sum;
}

/// As `loadKey` for each row, with nothing between the loads to wait for one.
template <typename Key>
std::vector<Key> Sweep<Key>::loadKeys() const {
  std::vector<Value> loaded;
  for (uint32_t row = 0; row < numRows; ++row)
    loaded.push_back(loadAny(given.keys, getIndex(row)));
  std::vector<Var<Key>> keys(numRows);
  for (uint32_t row = 0; row < numRows; ++row)
    keys[row] = order.encode(loaded[row]);
  If(length - tile * tileSize < tileSize, [&] {
    for (uint32_t row = 0; row < numRows; ++row)
      keys[row] = select(getIndex(row) < length, keys[row].get(), ~Key(0));
  });
  return {keys.begin(), keys.end()};
}

template <typename Key>
void Sweep<Key>::takeTurns(const emit::Body &body) {
  For(0, getNumTurns(), [&](U32 turn) {
    If(turn != 0, [&] { k.barrier(Ordered::Workgroup); });
    If(k.subgroupId() % getNumTurns() == turn, body);
  });
}

template <typename Key>
void Sweep<Key>::stageStably() {
  takeTurns([&] {
    For(0, numRows, [&](U32 row) {
      Key key = loadKey(getIndex(row));
      U32 place = rankRow(key);
      stagedKeys[place] = key;
      if (stagedValues)
        (*stagedValues)[place] = Input<U32>(given.values)[getIndex(row)];
    });
  });
}

/// Tells whether this invocation saw two neighbours out of order by the digits
/// so far. Neighbours in the tile are mostly neighbours in the output too.
template <typename Key>
Bool Sweep<Key>::storeTile() {
  U32 unsorted = Key::width - (given.place + 1) * digitBits;
  Bool isOutOfOrder = false;
  for (uint32_t row = 0; row < numRows; ++row) {
    U32 place = row * radix + me;
    Key key = stagedKeys[place];
    isOutOfOrder |= (key << unsorted) < (stagedKeys[place - 1] << unsorted);
    U32 index = shifts[getDigit(key)] + place;
    emit::store(given.sortedKeys, index.toValue(),
                std::array{order.decode(key)});
    if (stagedValues)
      Buffer<U32>(given.sortedValues)[index] = (*stagedValues)[place];
  }
  return isOutOfOrder;
}

template <typename Key>
void Sweep<Key>::run() {
  If(tile * tileSize >= length, [&] { Return(); });
  std::vector<Key> keys = loadKeys();
  for (const Key &key : keys)
    counters.atomicAdd(getCounter(key), 1);
  k.barrier(Ordered::Workgroup);

  // Turn the counts into places in the sorted tile.
  std::array<U32, numCounterSets + 1> sums;
  for (uint32_t set = 0; set < numCounterSets; ++set)
    sums[set + 1] = sums[set] + counters[set * radix + me];
  U32 count = sums.back();
  given.states.atomicMax(tile * radix + me, count | hasCount);
  U32 start = workgroupExclusiveSum(k, count);
  for (uint32_t set = 0; set < numCounterSets; ++set)
    counters[set * radix + me] = start + sums[set];
  k.barrier(Ordered::Workgroup);

  // Ranking by ballots is most of the work. Plain atomics give the same ranks
  // if the device serves lanes in order, which none promises. Without values,
  // the sorted tile shows whether any difference matters, so it is worth a try.
  if (target.worstSchedule)
    std::ranges::reverse(keys);
  if (stagedValues)
    stageStably();
  else
    takeTurns([&] {
      for (const Key &key : keys)
        stagedKeys[counters.atomicAdd(getCounter(key), 1)] = key;
    });

  U32 first = given.starts[given.place * radix + me];
  U32 earlier = lookBack();
  given.states.atomicMax(tile * radix + me,
                         (earlier + count) % hasCount | hasPrefix);
  shifts[me] = first + earlier - start;
  k.barrier(Ordered::Workgroup);
  Bool isOutOfOrder = storeTile();
  if (stagedValues)
    return;

  auto mustRedo = k.shared<U32>(1);
  If(isOutOfOrder, [&] { mustRedo.atomicStore(0, 1); });
  k.barrier(Ordered::Workgroup);
  // In the last tile, a key may also have swapped with one past the end, which
  // looks no different if its digits so far are all ones.
  Bool isPartial = length - tile * tileSize < tileSize;
  If(k.assumeUniform(mustRedo[0]) != 0 || isPartial, [&] {
    // Each counter has advanced to where the next set's began.
    for (uint32_t set = numCounterSets - 1; set > 0; --set)
      counters[set * radix + me] = counters[(set - 1) * radix + me];
    counters[me] = start;
    k.barrier(Ordered::Workgroup);
    stageStably();
    k.barrier(Ordered::Workgroup);
    storeTile();
  });
}

/// For each place in a key and each value of its digit, the number of keys with
/// a lesser digit there.
template <typename Key>
static Array<U32> findStarts(Program &p, const AnyArray &keys,
                             KeyOrder<Key> order) {
  constexpr uint32_t numPlaces = Key::width / digitBits,
                     runLength = 128 / Key::width;
  constexpr uint32_t maxWorkgroups = 2048;
  Array<U32> starts = p.alloc<U32>(numPlaces * radix);
  auto count = [&](Kernel &k) {
    auto counts = k.shared<U32>(numPlaces * radix);
    auto add = [&](Value key) {
      Key bits = order.encode(key);
      for (uint32_t place = 0; place < numPlaces; ++place)
        counts.atomicAdd(place * radix + U32(bits >> place * digitBits) % radix,
                         1);
    };
    U32 length = lengthOf(keys.readAny());
    For(k.globalId(), length / runLength, k.numWorkgroups() * radix,
        [&](U32 run) {
          for (Value key : emit::load(keys.readAny(),
                                      (run * runLength).toValue(), runLength))
            add(key);
        });
    If(k.globalId() < length % runLength,
       [&] { add(loadAny(keys.readAny(), (length - 1 - k.globalId()))); });
    k.barrier(Ordered::Workgroup);
    For(k.localIndex(), numPlaces * radix, radix,
        [&](U32 i) { starts.write().atomicAdd(i, counts[i]); });
  };
  p.launch({"sort_count", {radix}},
           min(divideCeil(keys.capacity(), 16 * radix), maxWorkgroups), count);

  auto accumulate = [](Kernel &k, Buffer<U32> counts) {
    U32 i = k.workgroupId() * radix + getRank(k);
    counts[i] = workgroupExclusiveSum(k, counts[i]);
  };
  p.dispatch(
      p.kernel({"sort_starts", {radix}, /*fullSubgroups=*/true}, accumulate),
      numPlaces, starts);
  return starts;
}

template <typename Key>
static void sortBy(Expansion &e, const AnyArray &keys) {
  const vyre::Target &target = e.getTarget();
  KeyOrder<Key> order{keys.getElementType(), e.flag("is_signed"),
                      e.flag("descending")};
  Type word = U32::getType();

  std::optional<AnyArray> values = e.anyInput("values");
  uint32_t numRows = chooseNumRows<Key>(target, values.has_value());
  if (values)
    e.require(values->capacity() == keys.capacity(),
              "sort.radix needs one value for each key");
  auto sweep = [&](Kernel &k, std::span<const Value> given) {
    Sweep<Key>(k,
               {given[0], values ? given[1] : Value(), Input<U32>(given[2]),
                U32::fromValue(given[3]), given[4], given[5],
                Buffer<U32>(given[6]), Buffer<U32>(given[7])},
               order, target)
        .run();
  };
  Type writable = Type::buffer(word, Access::ReadWrite);
  AnyKernel kernel =
      defineKernel({"sort_sweep", {radix}, /*fullSubgroups=*/true},
                   std::array{Type::buffer(order.type), Type::buffer(word),
                              Type::buffer(word), word,
                              Type::buffer(order.type, Access::ReadWrite),
                              writable, writable, writable},
                   sweep);

  // The passes write to two pairs of buffers in turn.
  struct Pairs {
    AnyArray keys, values;
  };
  auto allocate = [&]() -> Pairs {
    return {e.allocLike(order.type, {&keys, 1}, /*isZeroed=*/false),
            values ? e.allocLike(word, {&keys, 1}, /*isZeroed=*/false)
                   : e.alloc<U32>(0, uninit)};
  };
  std::array<Pairs, 2> sorted = {allocate(), allocate()};
  Pairs from = {keys, values ? *values : e.alloc<U32>(0, uninit)};
  Array<U32> starts = findStarts(e, keys, order);
  U64 numTiles = divideCeil(keys.capacity(), numRows * radix);
  for (uint32_t place = 0; place < Key::width / digitBits; ++place) {
    Pairs &to = sorted[place % 2];
    AnyArray states = e.alloc<U32>(numTiles * radix), tickets = e.alloc<U32>(1);
    e.dispatchAny(kernel, numTiles,
                  {from.keys.toValue(), from.values.toValue(), starts.toValue(),
                   U32(place).toValue(), to.keys.toValue(), to.values.toValue(),
                   states.toValue(), tickets.toValue()},
                  std::array{&to.keys, &to.values, &states, &tickets});
    from = to;
  }
  e.replaceWith({from.keys, from.values});
}

void vyre::arrays::expandRadixSort(Expansion &e) {
  AnyArray keys = e.input("keys");
  if (keys.getElementType().getSize() == 8)
    sortBy<U64>(e, keys);
  else
    sortBy<U32>(e, keys);
}
