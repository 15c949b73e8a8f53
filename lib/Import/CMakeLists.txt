add_vyre_library(VyreImport PCH
  SOURCES
    ChosenMemRefs.cpp
    Collapse.cpp
    Elements.cpp
    GPUPatterns.cpp
    GPUToVyre.cpp
    Indices.cpp
    Kernel.cpp
    Matrices.cpp
    Memory.cpp
    Normalize.cpp
    Origins.cpp
    Subgroups.cpp
    VectorAccesses.cpp
  LINK VyreTransforms)
