//===- Lexer.h - WGSL text to tokens ----------------------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_LEXER_H
#define VYRE_LIB_WGSL_LEXER_H

#include "Diagnostics.h"

#include <vector>

namespace vyre::wgsl {

struct Token {
  enum Kind {
    End,
    /// An identifier or a keyword.
    Word,
    Number,
    Symbol,
    /// The `<` and `>` around a template list, as in `vec2<f32>`.
    ListStart,
    ListEnd
  };

  bool is(StringRef spelling) const {
    return (kind == Word || kind == Symbol) && text == spelling;
  }

  Kind kind = End;
  StringRef text = {};
  Position at = {};
};

/// The last token is `End`. After a fault, so is the one that is at fault.
std::vector<Token> tokenize(StringRef source, Diagnostics &diagnostics);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_LEXER_H
