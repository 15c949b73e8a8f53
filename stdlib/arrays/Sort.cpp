//===- Sort.cpp - vyre.sort.radix -----------------------------------------===//
//
// For each digit, one kernel counts its values in each tile, a scan of those
// counts tells where each tile's keys go, and another kernel sorts each tile in
// its workgroup and writes it there. That reads the keys twice, which costs
// less than a look-back for each value of the digit.
//
// Each pass rotates the keys by one digit, so that the next digit is always the
// lowest.
//
// Keys that fit in one workgroup's memory are merged there instead. The plan
// has both ways, and gives one of them no workgroups.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "MergePath.h"
#include "Permutations.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scan.h"

#include <algorithm>

using namespace vyre::dsl;

static constexpr uint32_t digitBits = 8, radix = 1 << digitBits;
/// This many invocations share a set of counters. If they are several
/// subgroups, those take turns.
static constexpr uint32_t invocationsPerSet = 32;

/// The index of this workgroup's tile in a table that has a row of all tiles
/// for each value of the digit.
static U32 locateCount(Kernel &k, Input<U32> table, U32 digit) {
  return digit * (table.length() / radix) + k.workgroupId();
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

/// The largest tile that the target has room for: a larger tile has more keys
/// with each digit, so its stores are more nearly contiguous.
struct TileShape {
  TileShape(const vyre::Target &target, uint32_t wordsPerKey) {
    constexpr uint32_t largeWorkgroup = 512, maxWordsPerInvocation = 22;
    // Workgroup memory for `shifts`, and for the scan in each of `run`'s two
    // attempts.
    constexpr uint32_t otherWords = 2 * radix + 1;
    uint32_t room = target.maxSharedBytes / 4;
    room -= std::min(room, otherWords);
    bool isLarge = target.maxInvocations >= largeWorkgroup &&
                   room >= largeWorkgroup * maxWordsPerInvocation / 2;
    workgroupSize = isLarge ? largeWorkgroup : radix;
    numRows = std::max(std::min(room / workgroupSize, maxWordsPerInvocation) /
                           wordsPerKey,
                       1u);
    size = numRows * workgroupSize;
    numSets = workgroupSize / invocationsPerSet;
    numWords = std::max(size * wordsPerKey, numSets * radix);
  }

  /// `numWords` holds the counters, and later the sorted tile.
  uint32_t workgroupSize, numRows, size, numSets, numWords;
};

/// The parameters of the kernel that sorts by one digit.
struct ScatterParameters {
  Value keys, values;
  /// For each value of the digit, where each tile's keys with it go.
  Input<U32> starts;
  U32 place;
  Value sortedKeys, sortedValues;
};

/// One workgroup's work on one tile.
template <typename Key>
class Scatter {
public:
  Scatter(Kernel &k, const ScatterParameters &given, KeyOrder<Key> order,
          const TileShape &shape, const vyre::Target &target)
      : k(k), given(given), order(order), shape(shape), target(target),
        me(getRank(k)), first(k.workgroupId() * shape.size),
        memory(k.shared<U32>(shape.numWords, uninit)),
        shifts(k.shared<U32>(radix, uninit)) {}

  void run();

private:
  static constexpr uint32_t keyWords = Key::width / 32;

  /// Where in the tile this invocation's key of a row comes from.
  U32 getOrigin(U32 row) const {
    return (k.subgroupId() * shape.numRows + row) * k.subgroupSize() +
           k.laneId();
  }
  U32 getNumTurns() const {
    return divideCeil(U32(invocationsPerSet), k.subgroupSize());
  }
  U32 getCounter(const Key &key) const {
    return k.subgroupId() / getNumTurns() * radix + U32(key) % radix;
  }
  /// The sorted tile has a plane for each word of a key, and with values one
  /// for the keys' origins.
  Element<U32> getStaged(uint32_t plane, U32 place) const {
    return memory[plane * shape.size + place];
  }
  Key getStagedKey(U32 place) const;

  void forEachRow(const std::function<void(U32)> &body) const;
  void takeTurns(const emit::Body &body);
  U32 rankByBallots(const Key &key);
  void startCounters(Buffer<Key> keys);
  void stageTile();
  Bool storeTile();

  Kernel &k;
  ScatterParameters given;
  KeyOrder<Key> order;
  const TileShape &shape;
  const vyre::Target &target;
  U32 me, first;
  /// Adding its digit's element of `shifts` to a key's place in the sorted tile
  /// gives its place in the output.
  Buffer<U32> memory, shifts;
  /// Whether the code being built is that of the second attempt.
  bool isCareful = false;
};
} // namespace

template <typename Key>
Key Scatter<Key>::getStagedKey(U32 place) const {
  std::vector<Value> words;
  for (uint32_t plane = 0; plane < keyWords; ++plane)
    words.push_back(getStaged(plane, place).get().toValue());
  return Key::fromValue(emit::fromWords(Key::getType(), words));
}

/// The first attempt is unrolled, which keeps its rows in registers.
template <typename Key>
void Scatter<Key>::forEachRow(const std::function<void(U32)> &body) const {
  if (isCareful)
    return For(0, shape.numRows, body);
  for (uint32_t row = 0; row < shape.numRows; ++row)
    body(target.worstSchedule ? shape.numRows - 1 - row : row);
}

template <typename Key>
void Scatter<Key>::takeTurns(const emit::Body &body) {
  For(0, getNumTurns(), [&](U32 turn) {
    If(k.subgroupId() % getNumTurns() == turn, body);
    k.barrier(Ordered::Workgroup);
  });
}

/// Gives each lane the number of keys with its digit that the counter has seen
/// before its own, and counts them all.
template <typename Key>
U32 Scatter<Key>::rankByBallots(const Key &key) {
  // The words of a ballot that can have a bit set at this subgroup size.
  uint32_t maskWords =
      target.subgroupSize ? (target.subgroupSize + 31) / 32 : 4;
  U32 digit = U32(key) % radix;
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
     [&] { seen = memory.atomicAdd(getCounter(key), count); });
  // Every lane waits for the update here, so the next row's comes after it.
  return k.shuffle(seen.get(), leader) + before;
}

/// Sets each counter to the place in the sorted tile of its first key.
template <typename Key>
void Scatter<Key>::startCounters(Buffer<Key> keys) {
  U32 digit = me % radix;
  U32 destination = given.starts[locateCount(k, given.starts, digit)];
  for (uint32_t i = 0; i < shape.numSets * radix; i += shape.workgroupSize)
    memory[i + me] = 0;
  k.barrier(Ordered::Workgroup);
  forEachRow([&](U32 row) { memory.atomicAdd(getCounter(keys[row]), 1); });
  k.barrier(Ordered::Workgroup);

  std::vector<U32> sums(shape.numSets + 1);
  for (uint32_t set = 0; set < shape.numSets; ++set)
    sums[set + 1] = sums[set] + memory[set * radix + digit];
  U32 start = workgroupExclusiveSum(k, sums.back());
  If(me < radix, [&] {
    for (uint32_t set = 0; set < shape.numSets; ++set)
      memory[set * radix + digit] = start + sums[set];
    shifts[digit] = destination - start;
  });
  k.barrier(Ordered::Workgroup);
}

template <typename Key>
void Scatter<Key>::stageTile() {
  Buffer<Key> keys = k.local<Key>(shape.numRows, uninit);
  Buffer<U32> places = k.local<U32>(shape.numRows, uninit);
  forEachRow([&](U32 row) {
    U32 index = first + getOrigin(row);
    Key key = order.encode(loadAny(given.keys, index));
    // Keys past the end come last, so that their stores are out of bounds.
    keys[row] =
        isCareful ? select(index < lengthOf(given.keys), key, ~Key(0)) : key;
  });
  startCounters(keys);
  takeTurns([&] {
    forEachRow([&](U32 row) {
      places[row] = isCareful ? rankByBallots(keys[row])
                              : memory.atomicAdd(getCounter(keys[row]), 1);
    });
  });
  forEachRow([&](U32 row) {
    U32 place = places[row];
    Key turned = rotr(Key(keys[row]), digitBits);
    for (uint32_t plane = 0; Value word : emit::toWords(turned.toValue()))
      getStaged(plane++, place) = U32::fromValue(word);
    if (given.values)
      getStaged(keyWords, place) = getOrigin(row);
  });
  k.barrier(Ordered::Workgroup);
}

/// Stores the sorted tile, and tells whether this invocation saw two neighbours
/// in the wrong order. If no values go with the keys, only the keys' order by
/// the digits sorted so far matters.
template <typename Key>
Bool Scatter<Key>::storeTile() {
  Key digitsSoFar = ~Key(0) << (Key::width - (given.place + 1) * digitBits);
  auto getDigit = [](const Key &turned) {
    return U32(turned >> (Key::width - digitBits));
  };
  Var<Bool> isWrong = false;
  forEachRow([&](U32 row) {
    U32 place = row * shape.workgroupSize + me, before = max(place, 1) - 1;
    Key key = getStagedKey(place), keyBefore = getStagedKey(before);
    U32 index = shifts[getDigit(key)] + place;
    storeAny(given.sortedKeys, index, order.decode(key));
    if (!given.values)
      return isWrong |= (keyBefore & digitsSoFar) > key;
    U32 origin = getStaged(keyWords, place);
    storeAny(given.sortedValues, index, loadAny(given.values, first + origin));
    isWrong |= getDigit(keyBefore) == getDigit(key) &&
               getStaged(keyWords, before) > origin;
  });
  return isWrong;
}

// The first attempt ranks keys by atomics. That is much faster than ballots,
// but keeps equal digits in order only if the device serves a subgroup's
// atomics in lane order. No device promises that, so the sorted tile is
// checked, and redone by ballots if it is wrong. A partial tile goes straight
// to ballots, since the check cannot tell a key of all ones from the padding.
template <typename Key>
void Scatter<Key>::run() {
  U32 length = lengthOf(given.keys);
  If(first >= length, [] { Return(); });
  Bool isWhole = length - first >= shape.size;
  auto mustRedo = k.shared<U32>(1);
  If(isWhole, [&] {
    stageTile();
    If(storeTile(), [&] { mustRedo.atomicStore(0, 1); });
  });
  k.barrier(Ordered::Workgroup);
  isCareful = true;
  If(!isWhole || k.assumeUniform(mustRedo[0]) != 0, [&] {
    stageTile();
    storeTile();
  });
}

/// For each value of the lowest digit, the keys with it in each tile.
template <typename Key>
static Array<U32> countDigits(Program &p, const AnyArray &keys,
                              KeyOrder<Key> order, uint32_t tileSize,
                              U64 numTiles) {
  uint32_t runLength = getWideRunLength(Key::width / 8);
  Array<U32> counts = p.alloc<U32>(numTiles * radix, uninit);
  p.launch({"sort_count", {radix}}, numTiles, [&](Kernel &k) {
    auto local = k.shared<U32>(radix);
    Range tile = Range{0, lengthOf(keys.readAny())}.slice(
        k.workgroupId() * tileSize, tileSize);
    std::vector<std::pair<U32, Value>> loaded;
    for (uint32_t row = 0; row < tileSize; row += radix * runLength) {
      U32 offset = row + k.localIndex() * runLength;
      for (uint32_t i = 0;
           Value key : emit::load(keys.readAny(),
                                  (tile.start + offset).toValue(), runLength))
        loaded.emplace_back(offset + i++, key);
    }
    for (const auto &[offset, key] : loaded)
      local.atomicAdd(U32(order.encode(key)) % radix,
                      U32(offset < tile.length));
    k.barrier(Ordered::Workgroup);
    counts.write()[locateCount(k, counts.write(), k.localIndex())] =
        local[k.localIndex()];
  });
  return counts;
}

/// What one workgroup sorts: each key as `order` encodes it, and its value if
/// there are any.
template <typename Key>
static Source joinPairs(const AnyArray &keys, const AnyArray *values,
                        KeyOrder<Key> order) {
  std::vector fields = {Key::getType()};
  if (values)
    fields.push_back(values->getElementType());
  Type type = Type::structure(values ? "key, value" : "key", fields);
  return Source(keys).map(type, [=](Value key, U32 index) {
    std::vector parts = {order.encode(key).toValue()};
    if (values)
      parts.push_back(loadAny(values->readAny(), index));
    return emit::pack(type, parts);
  });
}

template <typename Key>
static void sortBy(Expansion &e, AnyArray keys) {
  const vyre::Target &target = e.getTarget();
  KeyOrder<Key> order{keys.getElementType(), e.flag("is_signed"),
                      e.flag("descending")};
  Type word = U32::getType();

  bool hasValues = e.anyInput("values").has_value();
  AnyArray values = hasValues ? e.input("values") : e.alloc<U32>(0, uninit);
  Type valueType = values.getElementType();
  TileShape shape(target, Key::width / 32 + hasValues);
  auto scatter = [&](Kernel &k, std::span<const Value> given) {
    Scatter<Key>(k,
                 {given[0], hasValues ? given[1] : Value(),
                  Input<U32>(given[2]), U32::fromValue(given[3]), given[4],
                  given[5]},
                 order, shape, target)
        .run();
  };
  AnyKernel kernel = defineKernel(
      {"sort_scatter", {shape.workgroupSize}, /*fullSubgroups=*/true},
      std::array{Type::buffer(order.type), Type::buffer(valueType),
                 Type::buffer(word), word,
                 Type::buffer(order.type, Access::ReadWrite),
                 Type::buffer(valueType, Access::ReadWrite)},
      scatter);

  // The passes write to two pairs of buffers in turn.
  struct Pairs {
    AnyArray keys, values;
  };
  auto allocate = [&]() -> Pairs {
    return {e.allocLike(order.type, {&keys, 1}, /*isZeroed=*/false),
            hasValues ? e.allocLike(valueType, {&keys, 1}, /*isZeroed=*/false)
                      : e.alloc<U32>(0, uninit)};
  };
  std::array<Pairs, 2> sorted = {allocate(), allocate()};
  Pairs from = {keys, values};
  Source joined = joinPairs(keys, hasValues ? &values : nullptr, order);
  Bool isSmall = keys.capacity() <= vyre::arrays::getSmallSortLimit(
                                        target, joined.getElementType());
  U64 numTiles = select(isSmall, 0, divideCeil(keys.capacity(), shape.size));
  for (uint32_t place = 0; place < Key::width / digitBits; ++place) {
    Pairs &to = sorted[place % 2];
    AnyArray starts = scanArray(
        e, target, countDigits(e, from.keys, order, shape.size, numTiles),
        Monoid::sum(word), /*isExclusive=*/true);
    e.dispatchAny(kernel, numTiles,
                  {from.keys.toValue(), from.values.toValue(), starts.toValue(),
                   U32(place).toValue(), to.keys.toValue(),
                   to.values.toValue()},
                  std::array{&to.keys, &to.values});
    from = to;
  }

  auto getKey = [](Value pair) {
    return Key::fromValue(emit::extract(pair, 0));
  };
  vyre::arrays::sortIfSmall(
      e, target, joined,
      [&](Value x, Value y) { return getKey(x) < getKey(y); },
      [&](U32 place, Value pair) {
        storeAny(from.keys.writeAny(), place, order.decode(getKey(pair)));
        if (hasValues)
          storeAny(from.values.writeAny(), place, emit::extract(pair, 1));
      });
  e.replaceWith({from.keys, from.values});
}

static void sortAsWords(Expansion &e, const AnyArray &keys) {
  Sign sign = e.flag("is_signed") ? Sign::Signed : Sign::Unsigned;
  Type type = keys.getElementType();
  // A narrow float's bits, at the top of an f32's, keep their order.
  auto widen = [&](Value key) {
    if (!type.hasFloats())
      return emit::convert(key, sign, U32::getType(), sign);
    U16 bits = U16::fromValue(emit::bitcast(key, U16::getType()));
    return bitCast<F32>(U32(bits) << 16).toValue();
  };
  auto narrow = [&](Value word) {
    if (!type.hasFloats())
      return emit::convert(word, sign, type, sign);
    return emit::bitcast(
        U16(bitCast<U32>(F32::fromValue(word)) >> 16).toValue(), type);
  };
  auto sorted =
      vyre::arrays::sortByFlags(e, e.map(keys, widen), e.getOperand("values"));
  e.replaceWith({e.map(sorted.keys, narrow), sorted.values});
}

void vyre::arrays::expandRadixSort(Expansion &e) {
  AnyArray keys = e.input("keys");
  if (std::optional<AnyArray> values = e.anyInput("values")) {
    e.require(values->capacity() == keys.capacity(),
              "sort.radix needs one value for each key");
    if (values->getElementType().getSize() != 4) {
      SortedPairs sorted = sortIndices(e, keys);
      return e.replaceWith({sorted.keys, gather(e, *values, sorted.values)});
    }
  }
  uint32_t keySize = keys.getElementType().getSize();
  if (keySize < 4)
    sortAsWords(e, keys);
  else if (keySize == 8)
    sortBy<U64>(e, keys);
  else
    sortBy<U32>(e, keys);
}
