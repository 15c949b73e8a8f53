//===- Stdlib.cpp - The standard library ----------------------------------===//

#include "vyre/Stdlib.h"
#include "vyre/Dialect/VyreDialect.h"

namespace vyre {

// The build lists the domains that it finds.
#define VYRE_DOMAIN(name)                                                      \
  namespace name {                                                             \
  void registerOps(mlir::DialectRegistry &registry);                           \
  }
#include "Domains.inc"
#undef VYRE_DOMAIN

void registerVyreStdlib(mlir::DialectRegistry &registry) {
  registry.insert<VyreDialect>();
#define VYRE_DOMAIN(name) name::registerOps(registry);
#include "Domains.inc"
#undef VYRE_DOMAIN
}

} // namespace vyre
