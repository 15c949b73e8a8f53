//===- Bundle.h - A loaded and verified .vyre file --------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_BUNDLE_H
#define VYRE_RUNTIME_LIB_BUNDLE_H

#include "Support.h"

#include <memory>

namespace vyre::fb {
struct Contents;
struct ElementType;
struct Entry;
struct Shape;
} // namespace vyre::fb

namespace vyre::rt {

class Bundle {
public:
  static bool hasIdentifier(std::span<const uint8_t> file);
  static StatusOr<std::shared_ptr<const Bundle>>
  load(std::span<const uint8_t> file);

  const fb::Contents &getContents() const { return *contents; }
  size_t getEntryCount() const { return signatures.size(); }
  const VyreEntry &getSignature(size_t index) const {
    return signatures[index].entry;
  }
  StatusOr<size_t> findEntry(std::string_view name) const;

private:
  /// The C API's view of a type and of an entry, with what they point to.
  struct Type {
    VyreType type;
    PointerList<VyreLeaf> leaves;
  };
  struct Signature {
    VyreEntry entry;
    PointerList<VyreParameter> parameters;
    PointerList<VyreResult> results;
  };

  const VyreType *describe(const fb::ElementType &type);
  const VyreShape *describe(const fb::Shape *shape);
  void describe(const fb::Entry &entry);

  /// Words, for the alignment that FlatBuffers needs.
  std::vector<uint64_t> storage;
  const fb::Contents *contents = nullptr;
  std::deque<Type> types;
  std::deque<std::pair<VyreShape, std::vector<int64_t>>> shapes;
  std::deque<Signature> signatures;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_BUNDLE_H
