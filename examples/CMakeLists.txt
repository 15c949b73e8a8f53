add_vyre_tool(xor-builder SOURCES xor.cpp LINK VyreBuilder)
add_vyre_tool(log-fields SOURCES log_fields.cpp LINK VyreStdlib)
