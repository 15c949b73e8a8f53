add_vyre_library(VyreDialect PCH
  SOURCES
    Bytecode.cpp
    ControlFlowOps.cpp
    FunctionOps.cpp
    InvocationOps.cpp
    InvokeOps.cpp
    KernelAbi.cpp
    Layout.cpp
    LibraryOp.cpp
    MatrixOps.cpp
    MemoryOps.cpp
    Messages.cpp
    Parameters.cpp
    ProgramOps.cpp
    TargetSpec.cpp
    ValueOps.cpp
    VyreDialect.cpp
    VyreOps.cpp
    VyreTypes.cpp
  LINK VyreSchema)
