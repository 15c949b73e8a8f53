//===- Bytecode.h - The dialect's encoding in MLIR's bytecode ---*- C++ -*-===//

#ifndef VYRE_LIB_DIALECT_BYTECODE_H
#define VYRE_LIB_DIALECT_BYTECODE_H

namespace vyre {

class VyreDialect;

void addBytecodeInterface(VyreDialect &dialect);

} // namespace vyre

#endif // VYRE_LIB_DIALECT_BYTECODE_H
