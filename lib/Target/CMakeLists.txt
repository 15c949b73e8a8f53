add_vyre_library(VyreTarget PCH
  SOURCES
    Bundle.cpp
    Expressions.cpp
    Kernels.cpp
    Planner.cpp
    PrintPlans.cpp
    Reflect.cpp
  LINK VyreDialect VyreSchema)
