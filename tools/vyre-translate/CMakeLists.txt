add_vyre_tool(vyre-translate SOURCES vyre-translate.cpp LINK VyreToolSupport)
