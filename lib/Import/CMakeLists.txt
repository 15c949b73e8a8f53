add_vyre_library(VyreImport PCH
  SOURCES
    Collapse.cpp
    GPUPatterns.cpp
    GPUToVyre.cpp
    Kernel.cpp
    Memory.cpp
    Normalize.cpp
  LINK VyreHost VyreSchema VyreTransforms)
