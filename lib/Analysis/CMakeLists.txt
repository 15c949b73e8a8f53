add_vyre_library(VyreAnalysis PCH
  SOURCES Alignment.cpp Uniformity.cpp
  LINK VyreDialect)
