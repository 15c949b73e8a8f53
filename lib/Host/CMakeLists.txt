add_vyre_library(VyreHost PCH
  SOURCES BufferizeHost.cpp HostOps.cpp HostToLLVM.cpp HostToRuntime.cpp InlineAsync.cpp
  LINK VyrePipelines)
