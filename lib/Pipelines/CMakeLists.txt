add_vyre_library(VyrePipelines PCH
  SOURCES
    Parser.cpp
    Pipelines.cpp
    Text.cpp
  LINK VyreConversion VyreImport VyreOptimizer VyreTarget VyreWGSL)
