add_vyre_library(VyreTransforms PCH
  SOURCES
    Check.cpp
    CheckLoops.cpp
    CheckUniformity.cpp
    Emitter.cpp
    EmulateInt64.cpp
    ExpandArithmetic.cpp
    ExpandSubgroupOps.cpp
    Inline.cpp
    LowerExits.cpp
    PromoteVariables.cpp
    ResolveLengths.cpp
    Scalarize.cpp
    SetTarget.cpp
    Simplify.cpp
    Totalize.cpp
    WidenIntegers.cpp
    Words.cpp
  LINK VyreAnalysis VyreDialect VyreSchema)
