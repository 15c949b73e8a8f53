add_vyre_library(VyreLinalg PCH
  SOURCES
    Attention.cpp
    ControlFlow.cpp
    Converter.cpp
    Copies.cpp
    Graph.cpp
    Host.cpp
    HostCode.cpp
    Launch.cpp
    LinalgToVyre.cpp
    Loads.cpp
    MatrixProduct.cpp
    Nest.cpp
    Output.cpp
    Packing.cpp
    Product.cpp
    RegisterProduct.cpp
    Rows.cpp
    Scalars.cpp
    Selection.cpp
    Snippet.cpp
    StructuredOps.cpp
    Tensor.cpp
    TensorOps.cpp
    Tiles.cpp
  LINK VyreImport)
