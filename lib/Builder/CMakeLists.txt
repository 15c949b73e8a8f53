add_vyre_library(VyreBuilder PCH
  SOURCES
    Expansion.cpp
    Kernel.cpp
    Memory.cpp
    Messages.cpp
    Module.cpp
    Program.cpp
    Regions.cpp
    Session.cpp
    Values.cpp
  LINK VyreEmitter)
