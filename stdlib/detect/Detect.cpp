//===- Detect.cpp - Running detectors -------------------------------------===//
//
// Each detector appends its candidates to one list, as `match.regex_spans`
// would find them. The list is then validated and, if there are several
// detectors, sorted.
//
//===----------------------------------------------------------------------===//

#include "../match/Spans.h"
#include "Expansions.h"
#include "Validators.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::detect {

using namespace dsl;
using match::reverseText, match::Spans, match::Text;

/// The bytes of a candidate's id, from the lowest up.
constexpr uint32_t detectorByte = 0, validatorByte = 1, plainByte = 2;

static uint32_t makeId(uint32_t number, const Detector &detector,
                       uint8_t plain = 0) {
  return number << 8 * detectorByte |
         uint32_t(detector.validator) << 8 * validatorByte |
         plain << 8 * plainByte;
}

static Array<U8> findDifferences(Program &p, const Array<U8> &text) {
  Array<U8> differences =
      p.alloc<U8>(divideCeil(text.capacity(), quadSize) * quadSize, uninit);
  p.launchEach("detect_differences", differences.capacity() / quadSize,
               [&](Kernel &, U32 quad) {
                 U32x4 words = text.read().loadWords(quad * quadSize);
                 U32 after = text.read().loadWords<U32>((quad + 1) * quadSize);
                 differences.write().storeWords(
                     quad * quadSize, U32x4::generate([&](unsigned i) {
                       const U32 &word = words[i];
                       return word ^
                              shiftAcross(word,
                                          i < 3 ? U32(words[i + 1]) : after, 8);
                     }));
               });
  differences.setLength(
      computeWord(p, [&] { return max(text.read().length(), 1) - 1; }));
  return differences;
}

/// Appends each run of windows whose entropy is high.
static void findRandomWindows(Expansion &e, const Array<U8> &text, uint32_t id,
                              Spans &spans) {
  // Random bytes have 7.18 bits in such a window, give or take 0.05.
  constexpr uint32_t size = 256;
  constexpr float leastEntropy = 6.8F;
  Value window = U32(size).toValue();
  Array<F32> entropies(
      e.call("stats.sliding_entropy",
             {{"data", text.toValue()}, {"window", window}, {"step", window}})
          .front());
  auto isHigh = [&](U32 i) { return entropies.read()[i] >= leastEntropy; };
  auto startsRun = [&](U32 i) { return isHigh(i) && !isHigh(i - 1); };
  Array<U32> count = e.alloc<U32>(1, uninit);
  scanPieces(
      e, e.getTarget(), "detect_windows", entropies.capacity() + 1,
      Monoid::sum(U32::getType()),
      [&](U32 i) { return U32(startsRun(i)).toValue(); },
      [&](Kernel &, U32 i, Value before) {
        U32 place = addSaturating<uint32_t>(spans.count.read()[0],
                                            U32::fromValue(before));
        If(startsRun(i), [&] {
          spans.starts.write()[place] = i * size;
          spans.ids.write()[place] = id;
        });
        If(!isHigh(i) && isHigh(i - 1),
           [&] { spans.ends.write()[place - 1] = i * size; });
        If(i == entropies.read().length(), [&] { count.write()[0] = place; });
      });
  spans.count = count;
}

static void findMatches(Expansion &e, const Text &reversed, uint32_t number,
                        const Detector &detector, Spans &spans) {
  std::vector<std::string_view> regexes;
  std::vector<uint32_t> ids;
  for (const Signature &signature : detector.signatures) {
    regexes.push_back(signature.regex);
    ids.push_back(signature.isDecoy
                      ? automata::SpanFinder::decoy
                      : makeId(number, detector, signature.plain));
  }
  auto compiled =
      automata::compileSpanFinder(regexes, /*ignoresCase=*/false, ids);
  if (const auto *error = std::get_if<std::string>(&compiled))
    return emit::error(std::string(detector.name) + ": " + *error);
  spans.find(e, reversed, std::get<automata::SpanFinder>(compiled));
}

/// Keeps the candidates that pass, and leaves their detectors' numbers as ids.
static Spans keepValid(Expansion &e, const Array<U8> &text,
                       const Spans &candidates) {
  U64 capacity = candidates.starts.capacity();
  auto getEnd = [&](U32 i) {
    // A match among differences stands for one byte more.
    Bool isOfDifferences = getByte(candidates.ids.read()[i], validatorByte) ==
                           uint32_t(Validator::Encrypted);
    return candidates.ends.read()[i] + U32(isOfDifferences);
  };
  Array<U32> keeps = e.alloc<U32>(capacity + 1);
  e.launchEach("detect_validate", capacity, [&](Kernel &, U32 i) {
    U32 count = candidates.count.read()[0];
    If(i >= count || count > candidates.starts.read().length(),
       [] { Return(); });
    U32 id = candidates.ids.read()[i], start = candidates.starts.read()[i];
    for (Validator validator : {Validator::None, Validator::MailboxLengths,
                                Validator::SameLabel, Validator::Encrypted})
      If(getByte(id, validatorByte) == uint32_t(validator), [&] {
        keeps.write()[i] =
            U32(validate(validator, text.read(), {start, getEnd(i) - start},
                         getByte(id, plainByte)));
      });
  });

  Spans kept(e, capacity);
  Array<U32> places = findPlaces(e, e.getTarget(), keeps);
  kept.count =
      computeWord(e, [&] { return places.read()[places.read().length() - 1]; });
  e.launchEach("detect_keep", capacity, [&](Kernel &, U32 i) {
    U32 place = places.read()[i];
    If(places.read()[i + 1] > place, [&] {
      kept.starts.write()[place] = candidates.starts.read()[i];
      kept.ends.write()[place] = getEnd(i);
      kept.ids.write()[place] = getByte(candidates.ids.read()[i], detectorByte);
    });
  });
  return kept;
}

/// The lengths must be set.
static void sortByStart(Program &p, Spans &spans) {
  Array<U32> order = p.allocLike<U32>(spans.starts, uninit);
  p.launchEach("detect_number", order.capacity(),
               [&](Kernel &, U32 i) { order.write()[i] = i; });
  std::vector<AnyArray> sorted =
      p.call("sort.radix",
             {{"keys", spans.starts.toValue()}, {"values", order.toValue()}});
  spans.starts = Array<U32>(sorted[0]);
  for (Array<U32> *field : {&spans.ends, &spans.ids}) {
    Array<U32> moved = p.allocLike<U32>(*field, uninit);
    p.launchEach("detect_gather", moved.capacity(), [&](Kernel &, U32 i) {
      moved.write()[i] = field->read()[Input<U32>(sorted[1].readAny())[i]];
    });
    *field = moved;
  }
}

void expandDetectors(Expansion &e) {
  std::string_view name = e.getName().substr(e.getName().rfind('.') + 1);
  bool wantsAll = name == "all";
  std::vector<Detector> detectors = getFormatDetectors();
  std::ranges::move(getAttackDetectors(), std::back_inserter(detectors));

  Array<U8> text = e.input<U8>("text");
  U32 capacity = e.requiredScalar<U32>("capacity");
  Spans candidates(e, U64(capacity));
  std::optional<Text> reversed;
  for (uint32_t number = 0; number < detectors.size(); ++number) {
    const Detector &detector = detectors[number];
    if (!wantsAll && detector.name != name)
      continue;
    if (detector.subject == Subject::Windows)
      findRandomWindows(e, text, makeId(number, detector), candidates);
    else if (detector.subject == Subject::Differences)
      findMatches(e, reverseText(e, findDifferences(e, text)), number, detector,
                  candidates);
    else
      findMatches(e,
                  reversed ? *reversed : reversed.emplace(reverseText(e, text)),
                  number, detector, candidates);
  }

  bool validates =
      wantsAll ||
      std::ranges::find(detectors, name, &Detector::name)->validator !=
          Validator::None;
  Spans found = validates ? keepValid(e, text, candidates) : candidates;
  Array<U32> status =
      conclude(e, {&found.starts, &found.ends, &found.ids}, [&] {
        U32 count = candidates.count.read()[0];
        return judgeCount(
            select(count > capture(capacity), count, found.count.read()[0]),
            capture(capacity));
      });
  if (!wantsAll)
    return e.replaceWith({found.starts, found.ends, status});
  sortByStart(e, found);
  e.replaceWith({found.starts, found.ends, found.ids, status});
}

std::string explain(const Failure &failure) {
  return explainCount(failure.code, failure.detail);
}

} // namespace vyre::detect
