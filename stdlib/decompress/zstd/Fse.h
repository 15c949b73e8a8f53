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
  U32 getSymbol() const { return word & 63; }
  /// The next state is the base plus this many bits of the stream.
  U32 countStateBits() const { return word >> 8 & 15; }
  U32 getBase() const { return word >> 20; }
  /// The symbol's value is its baseline plus this many bits.
  U32 countValueBits() const { return word >> 12 & 31; }

  U32 word;
};

/// A table for each alphabet. Only their distributions outlive a dispatch. The
/// whole workgroup calls each function, with a barrier between one that sets a
/// distribution, `build` and `lookUp`.
class FseTables {
public:
  static constexpr uint32_t numStates = 1344;

  /// `states` is workgroup memory, with a word for each.
  FseTables(Kernel &k, Registers &registers, Buffer<U32> states);

  void forget() { logs = 0; }
  Bool has(U32 alphabet) const { return getLog(alphabet) != nowhere; }
  /// The bits of a first state.
  U32 getLog(U32 alphabet) const { return (logs >> 8 * alphabet & 0xff) - 1; }

  /// Gives the description's size, or `nowhere` if it is not valid.
  U32 readDistribution(U32 alphabet, const Bits &bits);
  void usePredefined(U32 alphabet);
  /// Gives whether the alphabet has such a symbol.
  Bool useSingle(U32 alphabet, U32 symbol);

  /// `scratch` has a word for each symbol.
  void build(U32 alphabet, Buffer<U32> scratch);
  FseState lookUp(Alphabet alphabet, U32 state) const;
  U32 getBaseline(Alphabet alphabet, const FseState &state) const;

private:
  void setLog(U32 alphabet, U32 log);
  void fill(U32 alphabet, const std::function<U32(U32 symbol)> &getShare);
  void spreadSymbols(U32 alphabet, Buffer<U32> counters);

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
