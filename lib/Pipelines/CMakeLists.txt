add_vyre_library(VyrePipelines PCH
  SOURCES
    Compiler.cpp
    Parser.cpp
    Pipelines.cpp
  LINK VyreConversion VyreImport VyreOptimizer VyreStdlib VyreTarget)
