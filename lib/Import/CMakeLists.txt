add_vyre_library(VyreImport PCH
  SOURCES
    Collapse.cpp
    GPUPatterns.cpp
    GPUToVyre.cpp
    Indices.cpp
    Kernel.cpp
    Memory.cpp
    Normalize.cpp
    Subgroups.cpp
  LINK VyreTransforms)
