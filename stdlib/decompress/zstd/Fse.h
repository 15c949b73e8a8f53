//===- Fse.h - Tables of finite state entropy -------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_FSE_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_FSE_H

#include "../Decoder.h"
#include "Bits.h"

namespace vyre::decompress::zstd {

/// What a table's symbols stand for. The first three are in a block's order.
enum Alphabet : uint32_t {
  LiteralLengths,
  Offsets,
  MatchLengths,
  Weights,
  NumAlphabets
};

struct FseState {
  /// An entry of a table has 16 bits: a symbol, and above that the symbol's
  /// count of states plus how many of them come before this one.
  static constexpr uint32_t symbolBits = 6;

  FseState(U32 entry, U32 log)
      : symbol(entry % (1 << symbolBits)),
        width(log - findTopBit(entry >> symbolBits)),
        base((entry >> symbolBits << width) - (U32(1) << log)) {}

  /// The next state is `base` plus `width` bits of the stream.
  U32 symbol, width, base;
};

/// A symbol of a length stands for `baseline` plus `width` bits of the stream.
struct LengthCode {
  /// The whole workgroup calls this, and it gives `values`.
  static Input<U32> share(Kernel &k);
  LengthCode(Input<U32> values, Alphabet alphabet, U32 symbol);

  U32 baseline, width;
};

/// The distribution of each alphabet. The whole workgroup calls each function,
/// with a barrier between one that sets a distribution, `build` and `lookUp`.
class FseTables {
public:
  /// The entries of the sequences' tables, and of the largest one.
  static constexpr uint32_t numStates = 1280, mostStates = 512;
  /// Where each alphabet's states would start, if all were in a row.
  static constexpr std::array<uint32_t, NumAlphabets + 1> firstStates = {
      0, 512, 768, numStates, numStates + 64};

  FseTables(Kernel &k, Registers &registers);

  void forget() { logs = 0; }
  Bool has(U32 alphabet) const { return getLog(alphabet) != nowhere; }
  /// The bits of a first state.
  U32 getLog(U32 alphabet) const { return getLog(logs, alphabet); }
  U32 getLogs() const { return logs; }
  static U32 getLog(U32 logs, U32 alphabet) {
    return (logs >> 8 * alphabet & 0xff) - 1;
  }

  /// Gives the description's size, or `nowhere` if it is not valid.
  U32 readDistribution(U32 alphabet, const Bits &bits);
  void usePredefined(U32 alphabet);
  /// Gives whether the alphabet has such a symbol.
  Bool useSingle(U32 alphabet, U32 symbol);

  /// Builds a table in workgroup memory, where it replaces the last one.
  /// `scratch` has 256 words.
  void build(U32 alphabet, Buffer<U32> scratch);
  FseState lookUp(Alphabet alphabet, U32 state) const {
    return {k.assumeUniform(states[state]), getLog(alphabet)};
  }
  /// Copies that table to its place among the `numStates` from `first` on.
  void publish(U32 alphabet, Buffer<U16> tables, U32 first) const;

private:
  void setLog(U32 alphabet, U32 log);
  void fill(U32 alphabet, const std::function<U32(U32 symbol)> &getShare);
  void spreadSymbols(U32 alphabet, Buffer<U32> scratch);
  U32 countStates(U32 alphabet) const;

  Kernel &k;
  /// A byte for each alphabet: 0 if it has no table, or else its log plus 1.
  Var<U32> &logs;
  /// For each symbol, the number of its states plus 1. A share of 0 is one
  /// state, at the table's end.
  Buffer<U32> shares;
  Buffer<U32> states;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_FSE_H
