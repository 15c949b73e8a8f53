add_vyre_library(VyreCAPI PCH SOURCES Compiler.cpp LINK VyreRegistration)
add_vyre_library(VyreEngineCAPI PCH SOURCES Engine.cpp LINK VyreEngine)
