//===- CompressedBatch.h - Small files, inflated together -------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_COMPRESSEDBATCH_H
#define VYRE_LIB_ENGINE_COMPRESSEDBATCH_H

#include "SearchedText.h"

namespace vyre::engine {

/// Consecutive small files of one compressed format. Each would occupy only one
/// workgroup, so many together take no longer than one. Their text comes to the
/// host, which costs less than the submissions of an `InflatedPiece` for each.
/// The device keeps it too, for the search.
class CompressedBatch {
public:
  struct File {
    std::shared_ptr<SearchedText> text;
    std::string bytes;
    bool isInflated = false;
  };

  CompressedBatch(Engine engine, std::shared_ptr<EngineState> state)
      : engine(std::move(engine)), state(std::move(state)) {}

  bool isEmpty() const { return files.empty(); }
  /// A file that joins a batch has fewer bytes than this.
  size_t getSizeLimit() const;
  bool hasRoomFor(const LibraryOpInfo &decompressor, size_t size) const;
  void add(const LibraryOpInfo &decompressor, File file);
  /// Gives out the files, in order. One that is alone, is damaged or inflates
  /// unusually far is left compressed.
  llvm::Expected<std::vector<File>> take();

private:
  /// `room` is for the text of each.
  llvm::Error inflate(llvm::MutableArrayRef<File> some, uint32_t room);

  Engine engine;
  std::shared_ptr<EngineState> state;
  const LibraryOpInfo *op = nullptr;
  std::vector<File> files;
  size_t largestSize = 0;
};

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_COMPRESSEDBATCH_H
