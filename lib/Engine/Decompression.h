//===- Decompression.h - A compressed stream of any size --------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_DECOMPRESSION_H
#define VYRE_LIB_ENGINE_DECOMPRESSION_H

#include "Internals.h"

namespace vyre::engine {

/// Takes one stream through a decompressor's `pieceOp`. Each run needs the
/// state from the one before, so they go one at a time: `read`, `run`, then
/// `retire`.
class Decompression {
public:
  /// `whole` and `arguments` are those of the decompressor itself.
  /// `keepsOutputs` is as in `Call`.
  Decompression(const LoadedEntry &whole, std::vector<Argument> arguments,
                ReadFunction source, bool keepsOutputs = false)
      : whole(whole), arguments(std::move(arguments)),
        source(std::move(source)), keepsOutputs(keepsOutputs) {}

  llvm::Error read();
  /// This alone may be called on another thread. The first result takes over
  /// the memory of `spare`.
  llvm::Expected<std::vector<Output>> run(std::string spare = {});
  /// Gives the next of the output, which may be nothing.
  llvm::Expected<Output> retire(std::vector<Output> results);

  uint64_t countTaken() const { return numTaken; }

  /// Once the stream has ended or failed, the decompressor's outcome, with its
  /// first output empty.
  std::optional<Outcome> outcome;

private:
  llvm::Error prepareWhole();
  llvm::Error preparePiece();
  Output retireWhole(std::vector<Output> results);
  /// Chooses the sizes of the next run from what the last one did.
  llvm::Error adapt(uint64_t taken, uint64_t given);
  void conclude(std::string status);
  llvm::StringRef getPiece() const {
    return llvm::StringRef(window.data(), window.size()).take_front(pieceSize);
  }

  const LoadedEntry &whole;
  std::vector<Argument> arguments;
  ReadFunction source;
  bool keepsOutputs;
  /// Null until the stream is found to need pieces.
  std::shared_ptr<const LoadedEntry> pieceEntry;
  std::optional<Launch> launch;

  /// The input that has been read and not taken.
  llvm::SmallVector<char, 0> window;
  bool hasEnded = false, needsPieces = false;
  Output state;
  uint64_t numTaken = 0, numGiven = 0;
  uint64_t pieceSize = whole.state->getPieceSize(), capacity = 0;
  /// These grow if a block of the stream does not fit.
  uint64_t mostPieceSize = pieceSize, leastCapacity = 1 << 10;
};

/// The most output that one run of a decompressor is usually given room for.
uint64_t getMostInflatedSize(const EngineState &engine);

/// Runs a decompressor that `takesPieces` on a stream of any size.
llvm::Expected<Outcome> decompressInPieces(const LoadedEntry &loaded,
                                           const Call &call,
                                           std::vector<Argument> arguments);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_DECOMPRESSION_H
