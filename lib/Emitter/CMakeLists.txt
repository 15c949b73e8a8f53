add_vyre_library(VyreEmitter PCH
  SOURCES Emitter.cpp Words.cpp
  LINK VyreDialect)
