//===- Sequences.cpp - From a block's sequences to tokens -----------------===//
//
// One invocation reads all of a block's sequences. It resolves their distances,
// checks them and cuts up the long ones, so that copying needs no checks.
//
//===----------------------------------------------------------------------===//

#include "../Tokens.h"
#include "Blocks.h"
#include "Fse.h"

namespace vyre::decompress::zstd {

namespace {
/// The three words below a position, which hold any one sequence.
class Window {
public:
  Window(const Bits &bits, U32 position) : words(bits.peekBelow<3>(position)) {}

  /// Takes two fields off the top, of at most 32 bits together.
  std::pair<U32, U32> take(U32 firstWidth, U32 secondWidth) {
    U32 width = firstWidth + secondWidth;
    std::pair fields = {getTop(words[0], firstWidth),
                        getTop(words[0] << firstWidth, secondWidth)};
    for (uint32_t i = 0; i < words.size(); ++i) {
      U32 lower = i + 1 < words.size() ? words[i + 1] : 0;
      words[i] = U32(joinWords(lower, words[i]) << width >> 32);
    }
    numTaken += width;
    return fields;
  }

  U32 numTaken = 0;

private:
  static U32 getTop(U32 word, U32 width) { return word >> 1 >> (31 - width); }

  std::array<U32, 3> words;
};

class SequenceReader {
public:
  SequenceReader(const Block &block, const Progress &progress, Bytes data,
                 Input<U16> tables, U32 firstState, Input<U32> values);

  Progress getProgress() const;
  Bool isRunning() const { return code == Running; }
  /// Leaves at least one byte to write, or else stops running.
  void refill();
  /// Gives the words of a token of up to `most` bytes, or of the last's ends.
  std::array<U32, 2> takeToken(U32 most);

  Var<U32> code;

private:
  void readSequence();
  void resolveDistance(U32 offset);
  Bool isWithinReach() const;

  Block block;
  Bits bits;
  Input<U16> tables;
  U32 firstState;
  Input<U32> values;
  Var<U32> numSequences, position, runState, offsetState, matchState, latest,
      second, third, numBytes, numLiterals, run, length;
};
} // namespace

SequenceReader::SequenceReader(const Block &block, const Progress &progress,
                               Bytes data, Input<U16> tables, U32 firstState,
                               Input<U32> values)
    : code(progress.code), block(block),
      bits(Bits::of(data, {block.bitsStart, block.bitsEnd - block.bitsStart})),
      tables(tables), firstState(firstState), values(values),
      numSequences(progress.numSequences), position(progress.position),
      runState(progress.runState), offsetState(progress.offsetState),
      matchState(progress.matchState), latest(progress.latest),
      second(progress.second), third(progress.third),
      numBytes(progress.numBytes), numLiterals(progress.numLiterals),
      run(progress.run), length(progress.length) {}

Progress SequenceReader::getProgress() const {
  return {code,        numSequences, position, runState, offsetState,
          matchState,  latest,       second,   third,    numBytes,
          numLiterals, run,          length};
}

/// The offsets up to 3 choose among the recent distances.
void SequenceReader::resolveDistance(U32 offset) {
  U32 choice = select(offset > 3, 4, offset - U32(run != 0));
  U32 distance = select(
      choice < 2, select(choice == 0, latest.get(), second),
      select(choice == 2, third, select(choice == 3, latest - 1, offset - 3)));
  third = select(choice < 2, third.get(), second);
  second = select(choice == 0, second.get(), latest);
  latest = distance;
}

/// Until a frame is longer than its window, all of the dictionary is in reach.
Bool SequenceReader::isWithinReach() const {
  U32 own = block.start - block.frameStart + numBytes + run;
  U32 reach =
      select(own <= block.windowSize, addSaturating(own, block.dictionarySize),
             block.windowSize);
  return latest - 1 < min(reach, 1U << 31);
}

void SequenceReader::readSequence() {
  auto lookUp = [&](Alphabet alphabet, U32 state) {
    return FseState(
        U32(tables[firstState + FseTables::firstStates[alphabet] + state]),
        FseTables::getLog(block.logs, alphabet));
  };
  FseState ofRun = lookUp(LiteralLengths, runState),
           ofOffset = lookUp(Offsets, offsetState),
           ofMatch = lookUp(MatchLengths, matchState);
  Window window(bits, position);
  LengthCode runCode(values, LiteralLengths, ofRun.symbol),
      matchCode(values, MatchLengths, ofMatch.symbol);

  U32 offset =
      (U32(1) << ofOffset.symbol) + window.take(ofOffset.symbol, 0).first;
  auto [moreLength, moreRun] = window.take(matchCode.width, runCode.width);
  length = matchCode.baseline + moreLength;
  run = runCode.baseline + moreRun;
  resolveDistance(offset);

  // The last sequence has no bits for further states.
  numSequences -= 1;
  Bool isWhole = position.get() == window.numTaken;
  auto [runBits, matchBits] = window.take(ofRun.width, ofMatch.width);
  runState = ofRun.base + runBits;
  matchState = ofMatch.base + matchBits;
  offsetState = ofOffset.base + window.take(ofOffset.width, 0).first;
  position -= window.numTaken;
  code = select(select(numSequences == 0, isWhole, I32(position.get()) >= 0) &&
                    run <= block.numLiterals - numLiterals && isWithinReach(),
                code, U32(BadData));
}

void SequenceReader::refill() {
  If((run.get() | length) == 0, [&] {
    If(numSequences != 0, [&] { readSequence(); }).Else([&] {
      run = block.numLiterals - numLiterals;
      code = select(run == 0, U32(Success), code);
    });
    U32 end = numBytes + run + length;
    code =
        select(end > min(block.windowSize, maxBlockSize), BadData,
               select(end > block.room && isRunning(), U32(OutputFull), code));
  });
}

std::array<U32, 2> SequenceReader::takeToken(U32 most) {
  std::array words = {(numBytes & 0xffff) | numLiterals << 16, latest.get()};
  U32 ownRun = min(run.get(), most),
      ownLength = min(length.get(), most - ownRun);
  run -= ownRun;
  length -= ownLength;
  numLiterals += ownRun;
  numBytes += ownRun + ownLength;
  return words;
}

Array<TokenList> Workspace::decodeSequences(Array<U32> &tokens) {
  Array<TokenList> lists = e.alloc<TokenList>(numSlots);
  e.launch({"zstd_sequences", {workgroupSize}},
           divideCeil(numSlots, workgroupSize), [&](Kernel &k) {
             Input<U32> values = LengthCode::share(k);
             U32 slot = k.globalId();
             Progress before = progress.write()[slot];
             If(before.code != Running, [] { Return(); });
             SequenceReader reader(blocks.read()[slot], before,
                                   decoding.data.read(), stateTables.read(),
                                   slot * FseTables::numStates, values);
             reader.code = select(areLiteralsBad.read()[slot] != 0,
                                  U32(BadData), Running);

             U32 numEach = capture(wordsEach) / tokenWords;
             Var<U32> count;
             auto append = [&](U32 most) {
               tokens.write().store((slot * numEach + count) * tokenWords,
                                    reader.takeToken(most));
             };
             While([&] { return reader.isRunning() && count + 1 < numEach; },
                   [&] {
                     reader.refill();
                     append(maxStepSize);
                     count += U32(reader.isRunning());
                   });
             append(0);
             progress.write()[slot] = reader.getProgress();
             If(reader.isRunning() || reader.code == Success, [&] {
               lists.write()[slot] =
                   TokenList{count, before.numBytes, before.numLiterals};
             });
           });
  return lists;
}

} // namespace vyre::decompress::zstd
