//===- RadixPasses.cpp - Sorting by one digit after another ---------------===//
//
// For each digit, one kernel counts its values in each tile, a scan of those
// counts tells where each tile's keys go, and another kernel sorts each tile in
// its workgroup and writes it there. That reads the keys twice, which costs
// less than a look-back for each value of the digit.
//
//===----------------------------------------------------------------------===//

#include "RadixPasses.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Status.h"
#include "vyre/Blocks/Tiles.h"

#include <algorithm>

using namespace vyre::arrays;
using namespace vyre::dsl;
using Kind = SortTiling::Kind;

/// This many invocations share a set of counters. If they are several
/// subgroups, those take turns.
static constexpr uint32_t invocationsPerSet = 32;
/// If there are few tiles, the counts of this many are also added up as they
/// are made. Each pass has its own sums of each group, in one zeroed buffer.
static constexpr uint32_t tilesPerGroup = 32;

namespace {
struct TileShape {
  TileShape(const vyre::Target &target, Kind kind, uint32_t keyWords,
            bool hasValues) {
    constexpr uint32_t largeWorkgroup = 512;
    // Workgroup memory for `shifts`, and for the scans in each of `run`'s two
    // attempts.
    constexpr uint32_t otherWords = 3 * radix + 1;
    uint32_t room = target.maxSharedBytes / 4;
    room -= std::min(room, otherWords);
    uint32_t maxWords = kind == Kind::Many ? 22 : 16;
    if (hasValues && !holdsManyConditions(target))
      maxWords /= 2;
    bool isLarge = kind == Kind::Many &&
                   target.maxInvocations >= largeWorkgroup &&
                   room >= largeWorkgroup * maxWords / 2;
    workgroupSize = isLarge ? largeWorkgroup : radix;
    numRows = std::max(std::min(room / workgroupSize, maxWords) / keyWords, 1u);
    size = numRows * workgroupSize;
    numSets = workgroupSize / invocationsPerSet;
    numWords = std::max(size * keyWords, numSets * radix);
  }

  /// `numWords` holds the counters, and later the sorted tile.
  uint32_t workgroupSize, numRows, size, numSets, numWords;
};

/// The parameters that the kernels of a pass share.
struct PassParameters {
  static std::vector<Type> getTypes(Type key) {
    return {Type::buffer(key), Type::buffer(SortTile::getType()),
            U32::getType(), U32::getType()};
  }
  explicit PassParameters(std::span<const Value> given)
      : keys(given[0]), list(given[1]), numTiles(U32::fromValue(given[2])),
        pass(U32::fromValue(given[3])) {}

  SortTile getTile(Kernel &k, Kind kind, uint32_t size) const {
    U32 number = k.workgroupId();
    if (kind == Kind::Listed)
      return list[number];
    auto [start, length] = Range{0, lengthOf(keys)}.slice(number * size, size);
    return kind == Kind::Few ? SortTile{start, length, number * radix, 1, 0}
                             : SortTile{start, length, number, numTiles, 0};
  }

  /// Where this pass's sums of groups are, for few tiles.
  Range getGroups() const {
    U32 length = select(numTiles > tilesPerGroup,
                        divideCeil(numTiles, tilesPerGroup) * radix, 0);
    return {pass * length, length};
  }

  Value keys;
  Input<SortTile> list;
  U32 numTiles, pass;
};

/// The digit by which a pass sorts.
struct Digit {
  /// `varying` has a bit for each digit in which some keys differ. The first
  /// pass finds that out, so it always runs. The passes go to two buffers in
  /// turn, so an even number of them run.
  static Digit choose(U32 varying, U32 pass) {
    U32 chosen = varying | 1;
    Var<U32> left =
        select(popCount(chosen) % 2 == 0, chosen, chosen | (chosen + 1));
    For(0, pass, [&](U32) { left &= left - 1; });
    return {trailingZeros(left.get()) * digitBits, left == 0};
  }

  template <typename Key>
  U32 of(const Key &key) const {
    return U32(key >> shift) % radix;
  }

  U32 shift;
  Bool isSkipped;
};

/// The index of a tile's key. The keys after a listed tile may never have been
/// written, so an offset past its end gives its last key again.
U32 locateKey(Kind kind, const SortTile &tile, U32 offset) {
  return tile.start +
         (kind == Kind::Listed ? min(offset, tile.length - 1) : offset);
}

/// One workgroup's work on one tile, in the kernel that moves the keys.
template <typename Key>
struct Scatter {
  void run();

  static constexpr uint32_t keyWords = Key::width / 32;

  /// Where in the tile this invocation's key of a row comes from.
  U32 getOrigin(U32 row) const {
    return (k.subgroupId() * shape.numRows + row) * k.subgroupSize() +
           k.laneId();
  }
  /// The place in the sorted tile that this invocation stores for a row.
  U32 getPlace(U32 row) const { return row * shape.workgroupSize + me; }
  U32 getNumTurns() const {
    return divideCeil(U32(invocationsPerSet), k.subgroupSize());
  }
  U32 getCounter(const Key &key) const {
    return k.subgroupId() / getNumTurns() * radix + digit.of(key);
  }
  /// The sorted tile has a plane for each word of a key.
  Key getStagedKey(U32 place) const;

  void forEachRow(const std::function<void(U32)> &body) const;
  void takeTurns(const emit::Body &body);
  U32 rankByBallots(const Key &key);
  U32 findDestination(U32 value);
  void rankKeys(Buffer<Key> keys, Buffer<U32> places);
  Bool areOriginsWrong(Buffer<Key> keys, Buffer<U32> places);
  Bool attempt();

  Kernel &k;
  const vyre::Target &target;
  const TileShape &shape;
  Kind kind;
  KeyOrder<Key> order;
  SortTile tile;
  Digit digit;
  /// `values` may be null. `table` has the counts, scanned unless they are few.
  Value given, values, sortedKeys, sortedValues;
  Input<U32> table;
  /// For few tiles: the groups' sums, and the range of them that is this
  /// pass's.
  Value groups;
  Range ownGroups;

  /// Its bound spares the accesses to `memory` their guards.
  U32 me = getRank(k) % shape.workgroupSize;
  Buffer<U32> memory = k.shared<U32>(shape.numWords, uninit);
  /// Adding its digit's element to a key's place in the sorted tile gives its
  /// place in the output.
  Buffer<U32> shifts = k.shared<U32>(radix, uninit);
  /// Whether the code being built is that of the second attempt.
  bool isCareful = false;
};
} // namespace

template <typename Key>
Key Scatter<Key>::getStagedKey(U32 place) const {
  std::vector<Value> words;
  for (uint32_t plane = 0; plane < keyWords; ++plane)
    words.push_back(memory[plane * shape.size + place].get().toValue());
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
  U32 own = digit.of(key);
  U32x4 peers = k.ballot(true);
  for (uint32_t bit = 0; bit < digitBits; ++bit) {
    Bool isSet = (own & 1 << bit) != 0;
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

/// Where the tile's first key with this value of the digit goes.
template <typename Key>
U32 Scatter<Key>::findDestination(U32 value) {
  if (kind != Kind::Few)
    return tile.offset + table[tile.firstCount + value * tile.stride];
  Var<U32> all, earlier;
  // Adds the rows that are in `rows`, but for the one that starts at `skipped`.
  auto addRows = [&](Input<U32> counts, const Range &rows, U32 own,
                     U32 skipped) {
    constexpr uint32_t unrolled = 16;
    For(rows.start, rows.getEnd(), unrolled * radix, [&](U32 first) {
      std::vector<U32> loaded;
      for (uint32_t i = 0; i < unrolled; ++i)
        loaded.push_back(counts[first + i * radix + value]);
      for (uint32_t i = 0; i < unrolled; ++i) {
        U32 row = first + i * radix;
        all += select(row < rows.getEnd() && row != skipped, loaded[i], 0);
        earlier += select(row < own, loaded[i], 0);
      }
    });
  };
  U32 group = k.workgroupId() / tilesPerGroup,
      ownRow = ownGroups.start + group * radix;
  addRows(Input<U32>(groups), ownGroups, ownRow, ownRow);
  addRows(table,
          Range{0, table.length()}.slice(group * tilesPerGroup * radix,
                                         tilesPerGroup * radix),
          tile.firstCount, nowhere);
  return workgroupExclusiveSum(k, all) + earlier;
}

/// Gives each key its place in the sorted tile.
template <typename Key>
void Scatter<Key>::rankKeys(Buffer<Key> keys, Buffer<U32> places) {
  U32 value = me % radix, destination = findDestination(value);
  for (uint32_t i = 0; i < shape.numSets * radix; i += shape.workgroupSize)
    memory[i + me] = 0;
  k.barrier(Ordered::Workgroup);
  forEachRow([&](U32 row) { memory.atomicAdd(getCounter(keys[row]), 1); });
  k.barrier(Ordered::Workgroup);

  // Each counter becomes the place of its first key.
  std::vector<U32> sums(shape.numSets + 1);
  for (uint32_t set = 0; set < shape.numSets; ++set)
    sums[set + 1] = sums[set] + memory[set * radix + value];
  U32 start = workgroupExclusiveSum(k, sums.back());
  If(me < radix, [&] {
    for (uint32_t set = 0; set < shape.numSets; ++set)
      memory[set * radix + value] = start + sums[set];
    shifts[value] = destination - start;
  });
  k.barrier(Ordered::Workgroup);
  takeTurns([&] {
    forEachRow([&](U32 row) {
      places[row] = isCareful ? rankByBallots(keys[row])
                              : memory.atomicAdd(getCounter(keys[row]), 1);
    });
  });
}

/// Whether this invocation sees two neighbours with one digit that have changed
/// their order.
template <typename Key>
Bool Scatter<Key>::areOriginsWrong(Buffer<Key> keys, Buffer<U32> places) {
  forEachRow([&](U32 row) {
    memory[places[row].get()] = digit.of(Key(keys[row])) << 16 | getOrigin(row);
  });
  k.barrier(Ordered::Workgroup);
  Var<Bool> isWrong = false;
  forEachRow([&](U32 row) {
    U32 place = getPlace(row);
    isWrong |= U32(memory[max(place, 1) - 1]) > U32(memory[place]);
  });
  k.barrier(Ordered::Workgroup);
  return isWrong;
}

/// Sorts the tile and stores it. Tells whether this invocation saw it in a
/// wrong order. Without values, only the order by the digits so far matters.
template <typename Key>
Bool Scatter<Key>::attempt() {
  Buffer<Key> keys = k.local<Key>(shape.numRows, uninit);
  Buffer<U32> places = k.local<U32>(shape.numRows, uninit);
  forEachRow([&](U32 row) {
    keys[row] =
        order.encode(loadAny(given, locateKey(kind, tile, getOrigin(row))));
  });
  // A partial tile is padded with keys that come last.
  bool mayBePartial = isCareful || kind != Kind::Many;
  if (mayBePartial)
    If(tile.length < shape.size, [&] {
      forEachRow([&](U32 row) {
        keys[row] =
            select(getOrigin(row) < tile.length, Key(keys[row]), ~Key(0));
      });
    });
  rankKeys(keys, places);
  Var<Bool> isWrong = false;
  if (values && !isCareful)
    isWrong = areOriginsWrong(keys, places);

  forEachRow([&](U32 row) {
    U32 place = places[row];
    for (uint32_t plane = 0;
         Value word : emit::toWords(Key(keys[row]).toValue()))
      memory[plane++ * shape.size + place] = U32::fromValue(word);
  });
  Buffer<U32> words = k.local<U32>(shape.numRows, uninit),
              indices = k.local<U32>(shape.numRows, uninit);
  if (values)
    forEachRow([&](U32 row) {
      words[row] = U32::fromValue(
          emit::toWords(loadAny(values, locateKey(kind, tile, getOrigin(row))))
              .front());
    });
  k.barrier(Ordered::Workgroup);

  // This moves the digit to the top, and drops those that are yet to be sorted.
  U32 unsorted = Key::width - digitBits - digit.shift;
  forEachRow([&](U32 row) {
    U32 place = getPlace(row);
    Key key = getStagedKey(place);
    Key digitsSoFar = key << unsorted;
    U32 index = shifts[U32(digitsSoFar >> (Key::width - digitBits))] + place;
    // Otherwise the padding's places are past the end of the buffer.
    if (kind == Kind::Listed)
      index = select(place < tile.length, index, UINT32_MAX);
    storeAny(sortedKeys, index, order.decode(key));
    if (values)
      indices[row] = index;
    else
      isWrong |= getStagedKey(max(place, 1) - 1) << unsorted > digitsSoFar;
  });
  if (!values) {
    // That order does not keep a key from changing places with the padding.
    if (mayBePartial)
      For(tile.length + me, shape.size, shape.workgroupSize,
          [&](U32 place) { isWrong |= getStagedKey(place) != ~Key(0); });
    return isWrong;
  }

  k.barrier(Ordered::Workgroup);
  forEachRow([&](U32 row) { memory[places[row].get()] = words[row]; });
  k.barrier(Ordered::Workgroup);
  forEachRow([&](U32 row) {
    storeAny(
        sortedValues, indices[row].get(),
        emit::fromWords(values.getType().getElementType(),
                        std::array{memory[getPlace(row)].get().toValue()}));
  });
  return isWrong;
}

// The first attempt ranks keys by atomics. That is much faster than ballots,
// but keeps equal digits in order only if the device serves a subgroup's
// atomics in lane order. No device promises that, so the sorted tile is
// checked, and redone by ballots if it is wrong.
template <typename Key>
void Scatter<Key>::run() {
  If(tile.length == 0 || digit.isSkipped, [] { Return(); });
  auto mustRedo = k.shared<U32>(1, uninit);
  If(me == 0, [&] { mustRedo.atomicStore(0, 0); });
  // Of many tiles, only one is partial, and the others are spared its checks.
  Bool isCut = kind == Kind::Many ? tile.length < shape.size : Bool(false);
  If(!isCut, [&] { If(attempt(), [&] { mustRedo.atomicStore(0, 1); }); });
  k.barrier(Ordered::Workgroup);
  isCareful = true;
  If(isCut || k.assumeUniform(mustRedo[0]) != 0, [&] { attempt(); });
}

/// Counts each value of the digit in the tile, and puts that in the table.
/// Gives the count of the value that is the invocation's local index. `visit`
/// is given each key that the invocation loads, and whether it is in the tile.
template <typename Key, typename Visitor>
static U32 countDigits(Kernel &k, Value keys, KeyOrder<Key> order, Kind kind,
                       const SortTile &tile, const TileShape &shape,
                       Digit digit, Buffer<U32> table, Visitor visit) {
  // A listed tile may start anywhere, but wide loads must be aligned.
  uint32_t runLength =
      kind == Kind::Listed ? 1 : getWideRunLength(Key::width / 8);
  auto local = k.shared<U32>(radix);
  If(!digit.isSkipped && tile.length != 0, [&] {
    std::vector<std::pair<U32, Value>> loaded;
    for (uint32_t row = 0; row < shape.size; row += radix * runLength) {
      U32 offset = row + k.localIndex() * runLength;
      for (uint32_t i = 0;
           Value key :
           emit::load(keys, locateKey(kind, tile, offset).toValue(), runLength))
        loaded.emplace_back(offset + i++, key);
    }
    for (const auto &[offset, value] : loaded) {
      Key key = order.encode(value);
      Bool isInTile = offset < tile.length;
      If(isInTile, [&] { local.atomicAdd(digit.of(key), 1); });
      visit(key, isInTile);
    }
  });
  k.barrier(Ordered::Workgroup);
  U32 count = local[k.localIndex()];
  // A workgroup past the end of a list has no place in the table.
  If(tile.stride != 0,
     [&] { table[tile.firstCount + k.localIndex() * tile.stride] = count; });
  return count;
}

/// Sets the bit of `varying` for each digit that has one in `differences`.
template <typename Key>
static void noteVarying(Kernel &k, Buffer<U32> varying,
                        const Key &differences) {
  U32 digits = 0;
  for (uint32_t i = 0; i < Key::width / digitBits; ++i)
    digits |= U32(U32(differences >> i * digitBits) % radix != 0) << i;
  digits = k.subgroupReduce(Combiner::Or, digits);
  If(k.laneId() == 0 && (digits & ~varying.loadStale(0)) != 0,
     [&] { varying.atomicOr(0, digits); });
}

template <typename Key>
uint32_t RadixPasses<Key>::getTileSize(Kind kind) const {
  return TileShape(e.getTarget(), kind, Key::width / 32, hasValues).size;
}

template <typename Key>
void RadixPasses<Key>::run(const SortTiling &tiling, const SortedPairs &given,
                           SortedPairs &spare, SortedPairs &sorted) const {
  const Target &target = e.getTarget();
  Kind kind = tiling.kind;
  TileShape shape(target, kind, Key::width / 32, hasValues);
  Type word = U32::getType(), valueType = given.values.getElementType();
  auto toWrite = [](Type element) {
    return Type::buffer(element, Access::ReadWrite);
  };
  auto define = [&](const KernelOptions &options, std::vector<Type> own,
                    auto body) {
    std::vector<Type> types = PassParameters::getTypes(order.type);
    size_t numShared = types.size();
    types.insert(types.end(), own.begin(), own.end());
    return defineKernel(options, types,
                        [&](Kernel &k, std::span<const Value> all) {
                          PassParameters shared(all);
                          body(k, shared, shared.getTile(k, kind, shape.size),
                               all.subspan(numShared));
                        });
  };
  // With few tiles, a pass costs less than finding out that it is not needed.
  // `summary` is then the sums of groups, and otherwise the varying digits.
  bool isFew = kind == Kind::Few;
  auto getDigit = [&](Value summary, U32 pass) {
    return isFew ? Digit{pass * digitBits, false}
                 : Digit::choose(Input<U32>(summary)[0], pass);
  };

  using Own = std::span<const Value>;
  KernelOptions counting{"sort_count", {radix}, /*fullSubgroups=*/true};
  AnyKernel summarize = define(
      counting, {toWrite(word), toWrite(word)},
      [&](Kernel &k, const PassParameters &shared, SortTile tile, Own own) {
        Buffer<U32> summary(own[0]);
        Key first = order.encode(loadAny(shared.keys, 0));
        Var<Key> differences;
        U32 count = countDigits(
            k, shared.keys, order, kind, tile, shape,
            {isFew ? shared.pass * digitBits : 0, false}, Buffer<U32>(own[1]),
            [&](const Key &key, Bool isInTile) {
              differences |= select(isInTile, key ^ first, 0);
            });
        if (!isFew)
          return noteVarying<Key>(k, summary, differences);
        summary.atomicAdd(shared.getGroups().start +
                              k.workgroupId() / tilesPerGroup * radix +
                              k.localIndex(),
                          count);
      });
  AnyKernel count =
      isFew
          ? summarize
          : define(counting, {Type::buffer(word), toWrite(word)},
                   [&](Kernel &k, const PassParameters &shared, SortTile tile,
                       Own own) {
                     countDigits(k, shared.keys, order, kind, tile, shape,
                                 getDigit(own[0], shared.pass),
                                 Buffer<U32>(own[1]), [](const Key &, Bool) {});
                   });
  AnyKernel scatter = define(
      {"sort_scatter", {shape.workgroupSize}, /*fullSubgroups=*/true},
      {Type::buffer(word), Type::buffer(word), Type::buffer(valueType),
       toWrite(order.type), toWrite(valueType)},
      [&](Kernel &k, const PassParameters &shared, SortTile tile, Own own) {
        Scatter<Key>{k,
                     target,
                     shape,
                     kind,
                     order,
                     tile,
                     getDigit(own[0], shared.pass),
                     shared.keys,
                     hasValues ? own[2] : Value(),
                     own[3],
                     own[4],
                     Input<U32>(own[1]),
                     own[0],
                     shared.getGroups()}
            .run();
      });

  AnyArray list = tiling.list ? *tiling.list : e.alloc<SortTile>(0, uninit);
  constexpr uint32_t numPasses = Key::width / digitBits;
  AnyArray summary =
      e.alloc<U32>(isFew ? select(tiling.numTiles > tilesPerGroup,
                                  divideCeil(tiling.numTiles, tilesPerGroup) *
                                      (radix * numPasses),
                                  0)
                         : U64(tiling.numTiles != 0));
  std::optional<Array<U32>> tableLength;
  Grid grid = tiling.numTiles;
  if (tiling.count) {
    grid = std::move(grid).limitedTo(*tiling.count);
    tableLength =
        computeWord(e, [&] { return tiling.count->read()[0] * radix; });
  }
  SortedPairs from = given;
  for (uint32_t pass = 0; pass < numPasses; ++pass) {
    SortedPairs &to = pass % 2 ? sorted : spare;
    auto getArguments = [&](std::vector<Value> own) {
      own.insert(own.begin(), {from.keys.toValue(), list.toValue(),
                               U32(tiling.numTiles).toValue(),
                               U32(pass).toValue(), summary.toValue()});
      return own;
    };
    AnyArray table = e.alloc<U32>(tiling.numTiles * radix, uninit);
    if (tableLength)
      table.setLength(*tableLength);
    if (pass == 0 || isFew)
      e.dispatchAny(summarize, grid, getArguments({table.toValue()}),
                    std::array{&summary, &table});
    else
      e.dispatchAny(count, grid, getArguments({table.toValue()}),
                    std::array{&table});
    if (!isFew)
      table = scanArray(e, target, table, Monoid::sum(word),
                        /*isExclusive=*/true);
    e.dispatchAny(scatter, grid,
                  getArguments({table.toValue(), from.values.toValue(),
                                to.keys.toValue(), to.values.toValue()}),
                  std::array{&to.keys, &to.values});
    from = to;
  }
}

template struct vyre::arrays::RadixPasses<U32>;
template struct vyre::arrays::RadixPasses<U64>;
