add_vyre_tool(xor-builder SOURCES xor.cpp LINK VyreBuilder)
