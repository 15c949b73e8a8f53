//===- Deflate.cpp - The ops for DEFLATE and its containers ---------------===//

#include "Expansions.h"
#include "Streams.h"
#include "single/Single.h"

namespace vyre::decompress {

static void expand(Expansion &e, const Format &format, Wrapper wrapper) {
  if (e.anyInput("offsets"))
    replaceWithDecoder(e, format);
  else
    replaceWithSingleStream(e, wrapper);
}

void expandDeflate(Expansion &e) {
  expand(e, {"deflate", decodeWith<Inflater>}, Wrapper::None);
}

void expandZlib(Expansion &e) {
  expand(e, {"zlib", decodeWith<Zlib>}, Wrapper::Zlib);
}

void expandGzip(Expansion &e) {
  expand(e, {"gzip", decodeWith<Gzip>}, Wrapper::Gzip);
}

} // namespace vyre::decompress
