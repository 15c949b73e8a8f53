//===- Literals.h - Values as text ------------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_LITERALS_H
#define VYRE_TOOLS_VYRE_RUN_LITERALS_H

#include "Data.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

/// A decimal or hexadecimal number with no sign.
llvm::Expected<uint64_t> parseCount(llvm::StringRef text);

llvm::Expected<bool> parseBool(llvm::StringRef text);

/// A decimal or hexadecimal integer, or nothing if `text` is none or is too
/// large.
std::optional<Integer> parseInteger(llvm::StringRef text);

/// Whether `text` is written as an integer, of any size.
bool isIntegerLiteral(llvm::StringRef text);

/// Bytes from pairs of hexadecimal digits, which may have white space among
/// them.
llvm::Expected<std::string> parseHex(llvm::StringRef text);

/// The bits of one scalar, zero-extended.
llvm::Expected<uint64_t> parseScalar(llvm::StringRef text, Number number);

/// Prints `[1, 2, 3]`, or nested lists for a `shape`. With `elide`, a long list
/// loses its middle.
void printElements(llvm::raw_ostream &os, llvm::StringRef bytes,
                   const ElementType &type, const Shape &shape, bool elide);

/// Puts a user's text in quotes for a message, escaped and cut short.
std::string quote(llvm::StringRef text);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_LITERALS_H
