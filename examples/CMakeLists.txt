add_vyre_tool(xor-builder INTERNAL SOURCES xor.cpp LINK VyreBuilder)
add_vyre_tool(log-fields INTERNAL SOURCES log_fields.cpp LINK VyreStdlib)
