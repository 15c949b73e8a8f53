add_vyre_library(VyreAnalysis PCH
  SOURCES Uniformity.cpp
  LINK VyreDialect)
