add_vyre_tool(vyre-opt SOURCES vyre-opt.cpp LINK VyreToolSupport)
