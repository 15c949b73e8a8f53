//===- Input.h - What was given for a buffer --------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_INPUT_H
#define VYRE_TOOLS_VYRE_RUN_INPUT_H

#include "NpyHeader.h"
#include "NumberText.h"
#include "Options.h"
#include "llvm/Support/MemoryBuffer.h"

namespace vyre::tools {

/// What a port holds, which decides how a file for it is read.
enum class Content {
  /// A `.npy` array, text or raw elements.
  Numbers,
  /// A `.npy` array of bytes, or else the file's own.
  Sample,
  /// The file's own bytes.
  Bytes,
};

/// Whether an input of `Bytes` is to be read as an array all the same.
bool asksForArray(const Options &options, llvm::StringRef name);

/// A literal, or a file whose format is known.
class Input {
public:
  static llvm::Expected<Input> read(const Options &options,
                                    llvm::StringRef name, Content content,
                                    engine::BufferLimit limit);

  /// The type of its numbers, if it has a single one of its own.
  std::optional<Number> getNumber() const;
  /// Whether it is text whose integers might be meant for floats.
  bool mayBeFloats() const;
  /// In scalars, or in records.
  Shape getShape() const;
  /// In elements of `type`. It fails unless the rows are such elements.
  llvm::Expected<Shape> getShape(const ElementType &type) const;
  /// The same for a tensor, where each of a text's brackets counts.
  llvm::Expected<Shape> getTensorShape(const ElementType &type) const;

  /// The bytes of a buffer of `type`, whose signless integers get the sign that
  /// the input shows. It uses the input up.
  llvm::Expected<std::shared_ptr<llvm::MemoryBuffer>>
  convert(ElementType &type) &&;

private:
  llvm::Error readLiteral(llvm::StringRef text);
  llvm::Error interpretFile(Format format);
  /// Adds the other way to give the input to the error of reading it as text.
  llvm::Error advise(llvm::Error error) const;

  std::string name;
  Content content = Content::Numbers;
  bool isFile = false;
  std::unique_ptr<llvm::MemoryBuffer> file;
  /// What follows a `.npy` header.
  llvm::StringRef data;
  /// Neither, for raw bytes.
  std::optional<NpyHeader> array;
  std::optional<NumberText> text;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_INPUT_H
