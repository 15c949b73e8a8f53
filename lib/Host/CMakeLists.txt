add_vyre_library(VyreHost PCH
  SOURCES HostOps.cpp HostToLLVM.cpp HostToRuntime.cpp InlineAsync.cpp
  LINK VyrePipelines)
