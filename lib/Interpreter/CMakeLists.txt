add_vyre_library(VyreInterpreter PCH
  SOURCES
    Arithmetic.cpp
    Code.cpp
    Dispatch.cpp
    Program.cpp
    Races.cpp
    Workgroup.cpp
  LINK VyreDialect VyreSchema)
