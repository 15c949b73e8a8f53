add_vyre_library(VyrePipelines PCH
  SOURCES
    Compiler.cpp
    Pipelines.cpp
  LINK VyreConversion VyreStdlib VyreTarget)
