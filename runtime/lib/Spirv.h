//===- Spirv.h - What the runtime looks for in a kernel's code --*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_SPIRV_H
#define VYRE_RUNTIME_LIB_SPIRV_H

#include <cstdint>
#include <span>

namespace vyre::rt {

/// How deep a module's branches or its loops nest, whichever is deeper.
uint32_t measureNesting(std::span<const uint32_t> code);

/// Whether a module has the built-in SubgroupId or NumSubgroups.
bool numbersSubgroups(std::span<const uint32_t> code);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_SPIRV_H
