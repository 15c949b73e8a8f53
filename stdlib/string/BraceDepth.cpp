//===- BraceDepth.cpp - vyre.string.brace_depth ---------------------------===//
//
// How a piece of text changes the depth depends on its starting mode: outside a
// string, inside one, or just after a backslash. So each piece is read once for
// each mode, and a scan composes those effects.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Records.h"
#include "vyre/Blocks/Scalars.h"

#include <utility>

namespace vyre::string {

using namespace dsl;

constexpr uint32_t pieceSize = 32;

namespace {
enum Mode : uint32_t { Plain, InString, Escaped, NumModes };
enum Kind : uint8_t { Other, Open, Close, Quote, Backslash };
using Kinds = std::array<uint8_t, 256>;

struct Reader {
  /// Gives the byte's depth.
  U32 read(U32 kind, Bool startsRecord) {
    mode = select(startsRecord, U32(Plain), mode);
    depth =
        select(startsRecord, 0, depth) - U32(mode == Plain && kind == Close);
    U32 own = depth;
    depth += U32(mode == Plain && kind == Open);
    mode = select(mode == Escaped, U32(InString),
                  select(mode == InString && kind == Backslash, U32(Escaped),
                         mode ^ U32(kind == Quote)));
    return own;
  }
  /// The same for four bytes, with a bit for each that starts a record.
  U32x4 read(const U32x4 &kinds, U32 starts) {
    return U32x4::generate(
        [&](unsigned i) { return read(kinds[i], (starts >> i & 1) != 0); });
  }

  U32 mode, depth;
  VYRE_FIELDS(Reader, mode, depth)
};

struct Effect {
  static Effect getIdentity() {
    return {Plain | InString << 2 | Escaped << 4, {}};
  }
  Reader apply(const Reader &before) const {
    U32 gain = select(
        before.mode == Plain, gains[Plain],
        select(before.mode == InString, gains[InString], gains[Escaped]));
    return {modes >> 2 * before.mode & 3,
            select(modes >= resets, 0, before.depth) + gain};
  }
  /// The effect of reading on from where this one leaves each mode.
  Effect extend(Bool startsRecord,
                const std::function<Reader(Reader)> &read) const {
    Effect result = {(modes & resets) | select(startsRecord, U32(resets), 0),
                     {}};
    for (uint32_t mode = 0; mode < NumModes; ++mode) {
      Reader after = read(apply({mode, 0}));
      result.modes |= after.mode << 2 * mode;
      result.gains[mode] = after.depth;
    }
    return result;
  }

  /// Set in `modes` if a record starts within the piece.
  static constexpr uint32_t resets = 1 << 2 * NumModes;
  /// For each mode before, the one after, in two bits.
  U32 modes;
  Vec<U32, NumModes> gains;
  VYRE_FIELDS(Effect, modes, gains)
};
} // namespace

static std::optional<Kinds> getKinds(std::string_view brackets,
                                     bool skipsStrings) {
  Kinds kinds = {};
  if (skipsStrings) {
    kinds['"'] = Quote;
    kinds['\\'] = Backslash;
  }
  for (size_t i = 0; i < brackets.size(); ++i)
    if (std::exchange(kinds[uint8_t(brackets[i])], i % 2 ? Close : Open) !=
        Other)
      return std::nullopt;
  return brackets.size() % 2 ? std::nullopt : std::optional(kinds);
}

void expandBraceDepth(Expansion &e) {
  std::optional<Kinds> kinds =
      getKinds(e.text("brackets", "()[]{}"), e.flag("skip_strings"));
  if (!kinds)
    return emit::error(
        "'brackets' must be pairs of an open and a close, all different, "
        "and none part of a string's syntax");

  Records records = Records::of(e, "text");
  Array<U32> cuts = records.markOffsets(e);
  Array<U32> depths = e.allocLike<U32>(records.data, uninit);
  auto forEachWord =
      [&](U32 piece,
          const std::function<void(U32, const U32x4 &, U32)> &visit) {
        Input<U8> table(
            emit::table(U8::getType(), std::as_bytes(std::span(*kinds))));
        For(0, pieceSize, 4, [&](U32 i) {
          U32 offset = piece * pieceSize + i,
              word = Bytes(records.data.readAny()).loadWords<U32>(offset);
          visit(offset, U32x4::generate([&](unsigned j) {
                  return U32(table[getByte(word, j)]);
                }),
                cuts.read()[piece] >> i & 15);
        });
      };

  Monoid composition =
      Monoid::of<Effect>(Effect::getIdentity, [](Effect x, Effect y) {
        return x.extend(y.modes >= Effect::resets,
                        [&](Reader reader) { return y.apply(reader); });
      });
  scanPieces(
      e, e.getTarget(), "brace_depth", divideCeil(depths.capacity(), pieceSize),
      composition,
      [&](U32 piece) {
        Var<Effect> effect = Effect::getIdentity();
        forEachWord(piece, [&](U32, const U32x4 &word, U32 starts) {
          effect = effect.get().extend(starts != 0, [&](Reader reader) {
            reader.read(word, starts);
            return reader;
          });
        });
        return effect.get().toValue();
      },
      [&](Kernel &, U32 piece, Value before) {
        Var<Reader> state = Effect::fromValue(before).apply({Plain, 0});
        forEachWord(piece, [&](U32 offset, const U32x4 &word, U32 starts) {
          Reader reader = state;
          depths.write().storeWords(offset, reader.read(word, starts));
          state = reader;
        });
      });
  Array<U32> status = conclude(e, {&depths}, [&] {
    Status verdict;
    verdict.failAt(records.getFault(), badOffset);
    return Verdict{verdict, lengthOf(records.data.readAny())};
  });
  e.replaceWith({depths, status});
}

} // namespace vyre::string
