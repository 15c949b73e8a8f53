add_vyre_library(VyreWGSL PCH
  SOURCES
    Algebra.cpp
    BitFormulas.cpp
    Builtins.cpp
    Diagnostics.cpp
    EmitExpressions.cpp
    EmitFunctions.cpp
    EmitIntrinsics.cpp
    EmitMemory.cpp
    EmitPrimitives.cpp
    EmitStatements.cpp
    Evaluator.cpp
    Import.cpp
    Lexer.cpp
    Literals.cpp
    NumericFormulas.cpp
    Parser.cpp
    ResolveCalls.cpp
    ResolveDeclarations.cpp
    ResolveExpressions.cpp
    ResolveModule.cpp
    ResolveOperators.cpp
    ResolveStatements.cpp
    ResolveTypes.cpp
    Storage.cpp
    Types.cpp
  LINK VyreEmitter VyreSchema)
