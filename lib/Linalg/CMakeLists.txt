add_vyre_library(VyreLinalg PCH
  SOURCES
    ControlFlow.cpp
    Converter.cpp
    Graph.cpp
    Host.cpp
    HostCode.cpp
    Launch.cpp
    LinalgToVyre.cpp
    Nest.cpp
    Packing.cpp
    Rows.cpp
    Scalars.cpp
    Selection.cpp
    Snippet.cpp
    StructuredOps.cpp
    Tensor.cpp
    TensorOps.cpp
    Tiles.cpp
  LINK VyreImport)
