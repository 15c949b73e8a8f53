add_vyre_library(VyrePipelines PCH
  SOURCES
    Parser.cpp
    Pipelines.cpp
    Text.cpp
  LINK VyreConversion VyreImport VyreLinalg VyreOptimizer VyreTarget VyreWGSL)
