//===- Checksum.h - Checksums whose parts can be joined ---------*- C++ -*-===//

#ifndef VYRE_BLOCKS_CHECKSUM_H
#define VYRE_BLOCKS_CHECKSUM_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::dsl {

/// A checksum that is linear in the message, so that each part of one can be
/// summed by itself.
class Checksum {
public:
  struct Part {
    U32 sum;
    /// The part's length, in the form that `append` needs to move an earlier
    /// sum past it.
    U32 span;
    VYRE_FIELDS(Part, sum, span)
  };

  static const Checksum &getCrc32();
  static const Checksum &getCrc32c();
  static const Checksum &getAdler32();

  virtual ~Checksum() = default;

  /// The checksum of no bytes.
  virtual U32 getInitial() const = 0;
  /// The checksum once a part is appended.
  virtual U32 append(U32 checksum, const Part &part) const = 0;
  /// Joins parts.
  virtual Monoid getMonoid() const = 0;

  virtual U32 getSpan(Kernel &k, U32 length) const = 0;
  /// A part's sum, by the calling invocation.
  virtual U32 sumAlone(Bytes data, Range part) const = 0;
  /// A part's sum, by a whole workgroup of 256 with full subgroups.
  virtual U32 sumTogether(Kernel &k, Bytes data, Range part) const = 0;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_CHECKSUM_H
