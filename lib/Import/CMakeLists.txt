add_vyre_library(VyreImport PCH
  SOURCES
    GPUPatterns.cpp
    GPUToVyre.cpp
    Kernel.cpp
    Memory.cpp
    Normalize.cpp
  LINK VyreHost VyreSchema VyreTransforms)
