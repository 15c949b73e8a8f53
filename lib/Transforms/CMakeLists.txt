add_vyre_library(VyreTransforms PCH
  SOURCES
    ArgumentLimits.cpp
    Check.cpp
    CheckLoops.cpp
    CheckUniformity.cpp
    EmulateInt64.cpp
    ExpandArithmetic.cpp
    ExpandLibrary.cpp
    ExpandSubgroupOps.cpp
    FlattenBranches.cpp
    Floats/Exponentials.cpp
    Floats/FloatOps.cpp
    Floats/Logarithms.cpp
    Floats/Real.cpp
    Floats/Rounded.cpp
    Floats/Trigonometry.cpp
    Inline.cpp
    KeepLoops.cpp
    LowerExits.cpp
    PromoteVariables.cpp
    ResolveLengths.cpp
    Scalarize.cpp
    SetTarget.cpp
    Simplify.cpp
    Totalize.cpp
    WidenIntegers.cpp
  LINK VyreAnalysis VyreBuilder)
