//===- Core.h - Lazy lists of numbers on a device ---------------*- C++ -*-===//
//
// What the arrays of C++ and of Python share. It knows no shapes: an operation
// along an axis sees a list as `outer` blocks of `length` rows of `inner`
// elements. Everything here may be used from any thread, and throws `Error`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_ARRAYS_CORE_H
#define VYRE_ARRAYS_CORE_H

#include "vyre/Builder/Values.h"
#include "vyre/Dialect/LibraryOpInfo.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <variant>

namespace vyre::arrays {

class Error : public std::runtime_error {
public:
  using runtime_error::runtime_error;
};

using Shape = std::vector<uint64_t>;

namespace core {

/// As NumPy has it: `kind` is one of `b`, `i`, `u` and `f`, and `size` is in
/// bytes.
struct DType {
  template <typename T>
  static constexpr DType of() {
    return {std::same_as<T, bool> ? 'b'
            : !std::integral<T>   ? 'f'
            : std::is_signed_v<T> ? 'i'
                                  : 'u',
            sizeof(T)};
  }
  bool operator==(const DType &) const = default;

  char kind;
  uint32_t size;
};

struct DeviceDescription {
  std::string name, driver;
  bool isDefault;
};
std::vector<DeviceDescription> listDevices();
/// An index in that list.
size_t getDefaultDevice();

struct Node;

/// A list of numbers, which never changes. It is computed when it is first
/// needed.
class Elements {
public:
  explicit Elements(std::shared_ptr<Node> node) : node(std::move(node)) {}

  DType getType() const;
  uint64_t size() const;
  size_t getDevice() const;
  /// Computes it now and waits for that, so that nothing which uses it computes
  /// it again.
  void evaluate() const;
  /// `bytes` must have room for all of it.
  void read(void *bytes) const;

  std::shared_ptr<Node> node;
};

struct Axis {
  uint64_t outer, length, inner;
};

Elements upload(size_t device, DType type, const void *data, uint64_t count);
/// `bits` is no part of the structure, so another value needs no new kernel.
Elements fill(size_t device, DType type, uint64_t bits, uint64_t count);
/// 0, 1, 2 and so on, in 32 bits without a sign.
Elements iota(size_t device, uint64_t count);

/// An element-wise function of operands of one length and type: an operator
/// such as `add` or `less`, `select` after a Boolean, or one of MLIR's `math`
/// ops on floats.
Elements apply(std::string_view function,
               const std::vector<Elements> &operands);
Elements convert(const Elements &x, DType type);
Elements bitcast(const Elements &x, DType type);
/// Gives each row of `x` `length` times.
Elements repeat(const Elements &x, Axis axis);
/// `function` is `add`, `multiply`, `maximum` or `minimum`.
Elements reduce(std::string_view function, const Elements &x, Axis axis);
/// The indices are as `iota`'s, and one out of range gives 0.
Elements gather(const Elements &x, const Elements &indices);
Elements slice(const Elements &x, uint64_t start, uint64_t count);
/// Joins each part's `outer` blocks to the others'.
Elements concatenate(const std::vector<Elements> &parts, uint64_t outer);
/// `batch` products of a `rows` by `depth` matrix and a `depth` by `columns`
/// one.
Elements multiplyMatrices(const Elements &x, const Elements &y, uint64_t batch,
                          uint64_t rows, uint64_t depth, uint64_t columns);

// These take code in the builder's types, and run at once.

using Kernel = std::function<dsl::Value(std::span<const dsl::Value>)>;
Elements transform(const std::vector<Elements> &inputs, DType result,
                   const Kernel &function);
/// The combination of all elements or, if it `isRunning`, of those up to each.
Elements combine(const Elements &x, const Kernel &identity,
                 const Kernel &combiner, bool isRunning);
Elements multiplyRunning(const Elements &x);

/// An argument or a result of a library op or a compiled function. One from
/// `fill` that has no axes can be given for a scalar.
struct Tensor {
  Elements elements;
  Shape shape;
};
using Results = std::vector<std::pair<std::string, Tensor>>;
/// For a flag, a choice or patterns.
using Setting = std::variant<bool, std::vector<std::string>>;

std::vector<const LibraryOpInfo *> listOps();
/// Gives all results but the status. A failure in that is an error.
Results runOp(size_t device, std::string_view op,
              const std::map<std::string, Tensor> &arguments,
              const std::map<std::string, Setting> &settings = {});

/// An entry of some MLIR, of a shader or of a bundle.
class Function {
public:
  struct Parameter {
    std::string name;
    /// Of a scalar, or of a buffer's numbers if they have one type.
    std::optional<DType> type;
    bool isScalar;
  };

  /// With no name for the entry, it is the only one.
  Function(size_t device, std::string_view file, const std::string &fileName,
           const std::string &entry);

  /// Without the sizes of tensors, which come from their shapes.
  std::vector<Parameter> getParameters() const;
  /// `grid` is empty, or a kernel's workgroups along up to three axes.
  Results operator()(const std::map<std::string, Tensor> &arguments,
                     const Shape &grid = {}) const;

private:
  struct Loaded;
  std::shared_ptr<Loaded> loaded;
};

} // namespace core
} // namespace vyre::arrays

#endif // VYRE_ARRAYS_CORE_H
