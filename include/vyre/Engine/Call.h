//===- Call.h - What a run takes and gives ----------------------*- C++ -*-===//

#ifndef VYRE_ENGINE_CALL_H
#define VYRE_ENGINE_CALL_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "vyre/Engine/Elements.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>
#include <functional>

namespace vyre::engine {

/// What is given for one parameter.
struct Argument {
  /// A scalar, which is converted to the parameter's type if its value fits.
  static Argument scalar(Number number, const void *value);
  template <typename T>
  static Argument scalar(T value) {
    return scalar(Number::of<T>(), &value);
  }
  /// A buffer that the caller keeps alive. Without a `number`, the bytes are
  /// taken to be of the parameter's type.
  static Argument view(llvm::StringRef bytes,
                       std::optional<Number> number = std::nullopt);
  /// The same for a contiguous range of numbers.
  template <typename Range>
  static Argument array(const Range &numbers) {
    std::span view(numbers);
    return Argument::view(
        {reinterpret_cast<const char *>(view.data()), view.size_bytes()},
        Number::of<typename decltype(view)::value_type>());
  }

  bool isScalar = false;
  /// A scalar's, zero-extended.
  uint64_t bits = 0;
  /// A buffer's bytes or, if that is null, the number of zero bytes in it.
  std::shared_ptr<llvm::MemoryBuffer> contents = nullptr;
  uint64_t size = 0;
  /// It has no fields if the data has no type of its own.
  ElementType type = {};
  Shape shape = {};
  /// If set, the buffer is on the engine's device already, and has `size`
  /// bytes. A state is then copied first.
  std::shared_ptr<const runtime::Buffer> resident = nullptr;
};

/// Fills the start of `bytes`, and says how many it gave: 0 only at the end.
using ReadFunction =
    std::function<llvm::Expected<size_t>(llvm::MutableArrayRef<char> bytes)>;

/// Appends to `bytes` until it has `count`. Says whether the input ended first.
llvm::Expected<bool> readUpTo(const ReadFunction &read,
                              llvm::SmallVectorImpl<char> &bytes,
                              uint64_t count);
/// Gives `bytes`, which must outlive it.
ReadFunction readFrom(llvm::StringRef bytes);

/// In workgroups.
using Grid = std::array<uint64_t, 3>;

/// The arguments of one run. Its functions are called on the caller's thread.
struct Call {
  /// By the name of the parameter or port.
  llvm::StringMap<Argument> arguments = {};
  /// For a bare kernel.
  std::optional<Grid> grid = std::nullopt;
  /// If set, it gives the first input.
  ReadFunction read = nullptr;
  /// If set, it takes the first output, unless that is a status, in place of
  /// the outcome. It has had the earlier pieces by the time that one fails.
  /// Unless it moves from `bytes`, their memory is used again.
  std::function<llvm::Error(std::string &&bytes, bool isLast)> write = nullptr;
  /// Hears how many bytes of the input are done, if that is cut into pieces.
  std::function<void(uint64_t done)> progress = nullptr;
  /// An op that can take a large first input in pieces may do so.
  bool allowsPieces = true;
  /// If set, it waits a few milliseconds for input, and says whether `read` has
  /// some to give. Then no piece that is done waits for an input that stalls.
  std::function<bool()> awaitInput = nullptr;
  /// The outputs stay on the device, but for statuses. It needs a Vulkan
  /// device, and takes the input whole.
  bool keepsOutputs = false;
  /// With `keepsOutputs`: the run may still be queued when it returns, and a
  /// failure then shows when an output is read.
  bool mayBeQueued = false;
};

/// A writable parameter or a result, back on the host.
struct Output {
  bool isStatus() const { return role == Port::Role::Status; }
  uint64_t getSize() const {
    return resident ? resident->size() : bytes.size();
  }

  std::string name;
  /// A library op's outputs have the roles of its ports, and a program's
  /// statuses have theirs.
  Port::Role role = Port::Role::Plain;
  ElementType type = {};
  Shape shape = {};
  std::string bytes = {};
  /// It is a tensor of rank 0, and not a list of one.
  bool hasNoAxes = false;
  /// In place of `bytes`, if the call keeps its outputs on the device.
  std::shared_ptr<const runtime::Buffer> resident = nullptr;
};

/// A status whose code is not 0.
struct OpFailure {
  uint32_t code;
  /// Of an input in pieces, it includes the start of the piece.
  uint64_t detail;
  /// What went wrong and where, in words.
  std::string message;
  /// What to do about it; often empty.
  std::string advice = {};
};

/// What a run gave.
struct Outcome {
  /// An output. For one that a failure withheld, the error is that failure.
  llvm::Expected<const Output &> find(llvm::StringRef name) const;
  /// The same, if its scalars are all of the type `number`.
  llvm::Expected<const Output &> find(llvm::StringRef name,
                                      Number number) const;
  /// The numbers in an output of `T`. They last as long as this outcome.
  template <typename T>
  llvm::Expected<llvm::ArrayRef<T>> get(llvm::StringRef name) const {
    llvm::Expected<const Output &> output = find(name, Number::of<T>());
    if (!output)
      return output.takeError();
    return llvm::ArrayRef(reinterpret_cast<const T *>(output->bytes.data()),
                          output->bytes.size() / sizeof(T));
  }

  /// The writable parameters, then the results. After a failure, the statuses.
  std::vector<Output> outputs;
  std::optional<OpFailure> failure = std::nullopt;
  /// The number of items, if a library op was given the offsets of a batch.
  std::optional<uint64_t> batchSize = std::nullopt;
};

} // namespace vyre::engine

#endif // VYRE_ENGINE_CALL_H
