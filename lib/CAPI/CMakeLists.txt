add_vyre_library(VyreCAPI PCH SOURCES Compiler.cpp LINK VyreHostToLLVM)
