//===- Containers.h - zlib (RFC 1950) and gzip (RFC 1952) -------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_CONTAINERS_H
#define VYRE_STDLIB_DECOMPRESS_CONTAINERS_H

#include "Inflate.h"
#include "Sums.h"

namespace vyre::decompress {

/// What follows a member's last block.
struct Trailer {
  static Trailer ofZlib();
  static Trailer ofGzip();

  /// The offset of the first field that is not that of an output with this sum
  /// and length, or `nowhere`.
  U32 findFault(Bytes data, U32 offset, U32 sum, U32 length) const;

  const Checksum &checksum;
  bool isBigEndian, hasLength;
};

/// Members, each a header, a stream and a trailer.
class Container : public Inflater {
public:
  enum OuterPhase : uint32_t { MemberEnd = NumPhases, Header };

protected:
  Container(Kernel &k, const Stream &stream, const Trailer &trailer)
      : Inflater(k, stream), trailer(trailer) {}

  virtual void readHeader() = 0;
  virtual void afterTrailer() = 0;

  void start() override;
  std::vector<emit::Body> getOuterPhases() override;

  /// The output is then not summed, and `check` gets each trailer's offset.
  void deferChecks(std::function<void(U32)> check);

  Trailer trailer;

private:
  void endMember();

  std::function<void(U32)> deferCheck;
  Var<U32> &checksum = registers.add(), &summed = registers.add();
};

class Zlib : public Container {
public:
  Zlib(Kernel &k, const Stream &stream)
      : Container(k, stream, Trailer::ofZlib()) {}

private:
  void readHeader() override;
  void afterTrailer() override { finish(); }
};

class Gzip : public Container {
public:
  Gzip(Kernel &k, const Stream &stream)
      : Container(k, stream, Trailer::ofGzip()) {}

private:
  static constexpr uint32_t betweenMembers = Header + 1;

  void readHeader() override;
  void afterTrailer() override { phase = betweenMembers; }
  std::vector<emit::Body> getOuterPhases() override;
  void findNextMember();
};

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_CONTAINERS_H
