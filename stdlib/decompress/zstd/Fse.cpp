//===- Fse.cpp - Tables of finite state entropy ---------------------------===//

#include "Fse.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress::zstd {

using Bounds = std::array<uint32_t, NumAlphabets + 1>;

/// Where each alphabet's symbols start.
constexpr Bounds firstSymbols = {0, 36, 68, 121, 133};
constexpr uint32_t leastLog = 5;

static Range getRange(Kernel &k, const Bounds &bounds, U32 alphabet) {
  return Range::read(k.table(bounds), alphabet, UINT32_MAX);
}

/// A list of values, from pairs of a count and a value.
static std::vector<uint32_t>
expandRuns(std::initializer_list<std::pair<size_t, int>> runs) {
  std::vector<uint32_t> values;
  for (auto [count, value] : runs)
    values.insert(values.end(), count, value);
  return values;
}

/// The default distributions, in the form of the RFC's section 3.1.1.3.2.2.
static std::vector<uint32_t> getPredefined() {
  return expandRuns({// Lengths of literals.
                     {1, 4},
                     {1, 3},
                     {11, 2},
                     {3, 1},
                     {9, 2},
                     {1, 3},
                     {1, 2},
                     {5, 1},
                     {4, -1},
                     // Offsets.
                     {6, 1},
                     {3, 2},
                     {15, 1},
                     {5, -1},
                     {3, 0},
                     // Lengths of matches.
                     {1, 1},
                     {1, 4},
                     {1, 3},
                     {6, 2},
                     {37, 1},
                     {7, -1}});
}

/// For each symbol, the bits of the stream that are added to its baseline.
static std::vector<uint32_t> getValueBits() {
  std::vector<uint32_t> bits;
  auto append = [&](std::initializer_list<std::pair<size_t, int>> runs,
                    uint32_t first, uint32_t last) {
    std::ranges::copy(expandRuns(runs), std::back_inserter(bits));
    for (uint32_t count = first; count <= last; ++count)
      bits.push_back(count);
  };
  append({{16, 0}, {4, 1}, {2, 2}, {2, 3}, {1, 4}}, 6, 16);
  append({}, 0, 31);
  append({{32, 0}, {4, 1}, {2, 2}, {2, 3}, {2, 4}, {1, 5}}, 7, 16);
  return bits;
}

constexpr uint32_t baselineBits = 24;

/// Each symbol's values start where those of the one before end.
Input<U32> LengthCode::share(Kernel &k) {
  std::vector<uint32_t> words = getValueBits();
  for (auto [alphabet, baseline] :
       {std::pair(LiteralLengths, 0U), std::pair(MatchLengths, 3U)}) {
    for (uint32_t i = firstSymbols[alphabet]; i < firstSymbols[alphabet + 1];
         ++i) {
      uint32_t width = words[i];
      words[i] = baseline | width << baselineBits;
      baseline += 1U << width;
    }
  }
  return shareTable(k, words);
}

LengthCode::LengthCode(Input<U32> values, Alphabet alphabet, U32 symbol) {
  U32 word = values[firstSymbols[alphabet] + symbol];
  baseline = word % (1 << baselineBits);
  width = word >> baselineBits;
}

FseTables::FseTables(Kernel &k, Registers &registers)
    : k(k), logs(registers.add()),
      shares(registers.addArray(firstSymbols.back())),
      states(k.shared<U32>(mostStates, uninit)) {}

void FseTables::setLog(U32 alphabet, U32 log) {
  logs = (logs & ~(U32(0xff) << 8 * alphabet)) | (log + 1) << 8 * alphabet;
}

void FseTables::fill(U32 alphabet, const std::function<U32(U32)> &getShare) {
  Range symbols = getRange(k, firstSymbols, alphabet);
  For(k.localIndex(), symbols.length, workgroupSize,
      [&](U32 symbol) { shares[symbols.start + symbol] = getShare(symbol); });
}

void FseTables::usePredefined(U32 alphabet) {
  U32 first = getRange(k, firstSymbols, alphabet).start;
  fill(alphabet, [&](U32 symbol) {
    return k.table(getPredefined())[first + symbol] + 1;
  });
  setLog(alphabet, select(alphabet == Offsets, U32(5), 6));
}

Bool FseTables::useSingle(U32 alphabet, U32 symbol) {
  fill(alphabet, [&](U32 other) { return 1 + U32(other == symbol); });
  setLog(alphabet, 0);
  return symbol < getRange(k, firstSymbols, alphabet).length;
}

U32 FseTables::readDistribution(U32 alphabet, const Bits &bits) {
  Range symbols = getRange(k, firstSymbols, alphabet);
  U32 log = leastLog + bits.peek(0, 4);
  Var<U32> position = 4, numFree = U32(1) << log, numZeros;
  auto readZeros = [&] {
    Loop([&] {
      U32 more = bits.peek(position, 2);
      position += 2;
      numZeros += more;
      If(more != 3 || numZeros > symbols.length, [] { Break(); });
    });
  };
  For(symbols.start, symbols.getEnd(), [&](U32 symbol) {
    Var<U32> share = 1;
    If(numZeros == 0 && numFree != 0, [&] {
      // The share is at most `numFree + 1`. The codes that this leaves unused
      // let the smallest shares take a bit less.
      U32 width = findTopBit(numFree + 1), half = U32(1) << width;
      U32 numShort = 2 * half - 2 - numFree,
          wide = bits.peek(position, width + 1);
      Bool isShort = wide % half < numShort;
      share = select(isShort, wide % half,
                     wide - select(wide >= half, numShort, 0));
      position += width + U32(!isShort);
      numFree -= select(share == 0, 1, share - 1);
      If(share == 1, readZeros);
    }).Else([&] { numZeros -= U32(numZeros != 0); });
    If(k.localIndex() == 0, [&] { shares[symbol] = share; });
  });
  setLog(alphabet, log);
  U32 size = (position + 7) / 8;
  Bool isValid = numFree == 0 && size <= bits.range.length &&
                 (U32(1) << log) <= getRange(k, firstStates, alphabet).length;
  return select(isValid, size, nowhere);
}

U32 FseTables::countStates(U32 alphabet) const {
  return min(U32(1) << getLog(alphabet),
             getRange(k, firstStates, alphabet).length);
}

namespace {
/// The rows of the scratch for building a table, with a word for each symbol.
enum Row : uint32_t { FirstRanks, Numbers, Lanes, Placed };
constexpr uint32_t rowSize = 1 << FseState::symbolBits;
} // namespace

static U32 countBefore(Kernel &k, U32 lanes) {
  return popCount(lanes & getLowMask(k.localIndex()));
}

/// The rarest symbols take the last states. The others take the rest in turn,
/// with a stride that is odd and so comes to each state once.
void FseTables::spreadSymbols(U32 alphabet, Buffer<U32> scratch) {
  Range symbols = getRange(k, firstSymbols, alphabet);
  U32 me = k.localIndex(), size = countStates(alphabet);
  Var<U32> end = size, rank;
  For(0, rowSize, [&](U32 symbol) {
    U32 share = select(
        symbol < symbols.length,
        shares[symbols.start + min(symbol, symbols.length - 1)].get(), 1);
    end -= U32(share == 0);
    If(me == 0, [&] {
      scratch[FirstRanks * rowSize + symbol] = rank;
      scratch[Numbers * rowSize + symbol] = max(share, 2) - 1;
      scratch[Lanes * rowSize + symbol] = 0;
      scratch[Placed * rowSize + symbol] = 0;
      If(share == 0, [&] { states[end] = symbol; });
    });
    rank += max(share, 1) - 1;
  });
  k.barrier(Ordered::Workgroup);

  Var<U32> numPlaced;
  For(0, size, workgroupSize, [&](U32 first) {
    U32 state = (first + me) * (size / 2 + size / 8 + 3) & (size - 1),
        placed = Placed * rowSize + first / workgroupSize;
    Bool isFree = first + me < size && state < end.get();
    If(isFree, [&] { scratch.atomicOr(placed, U32(1) << me); });
    k.barrier(Ordered::Workgroup);
    U32 lanes = scratch[placed];
    If(isFree, [&] {
      states[state] =
          findOwner(scratch, rowSize, numPlaced + countBefore(k, lanes));
    });
    numPlaced += popCount(lanes);
  });
}

/// Each symbol's states are numbered in order, a row of them at a time.
void FseTables::build(U32 alphabet, Buffer<U32> scratch) {
  spreadSymbols(alphabet, scratch);
  U32 me = k.localIndex(), size = countStates(alphabet);
  For(0, size, workgroupSize, [&](U32 first) {
    Bool isMine = first + me < size;
    Var<U32> symbol;
    k.barrier(Ordered::Workgroup);
    If(isMine, [&] {
      symbol = states[first + me].get();
      scratch.atomicOr(Lanes * rowSize + symbol, U32(1) << me);
    });
    k.barrier(Ordered::Workgroup);
    U32 lanes = scratch[Lanes * rowSize + symbol];
    U32 number = scratch[Numbers * rowSize + symbol] + countBefore(k, lanes);
    k.barrier(Ordered::Workgroup);
    If(isMine, [&] {
      states[first + me] = symbol | number << FseState::symbolBits;
      If((lanes >> me) == 1, [&] {
        scratch[Lanes * rowSize + symbol] = 0;
        scratch[Numbers * rowSize + symbol] = number + 1;
      });
    });
  });
  k.barrier(Ordered::Workgroup);
}

void FseTables::publish(U32 alphabet, Buffer<U16> tables, U32 first) const {
  U32 start = first + getRange(k, firstStates, alphabet).start,
      size = countStates(alphabet);
  For(2 * k.localIndex(), size, 2 * workgroupSize, [&](U32 i) {
    tables.storeWords((start + i) & ~1U,
                      states[i].get() | states[min(i + 1, size - 1)] << 16);
  });
}

} // namespace vyre::decompress::zstd
