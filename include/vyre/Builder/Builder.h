//===- Builder.h - Kernels and programs in C++ ------------------*- C++ -*-===//
//
// The one header that users of the builder need. See docs/builder.md.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BUILDER_BUILDER_H
#define VYRE_BUILDER_BUILDER_H

#include "vyre/Builder/Expansion.h"
#include "vyre/Builder/Messages.h"
#include "vyre/Builder/Module.h"

#endif // VYRE_BUILDER_BUILDER_H
