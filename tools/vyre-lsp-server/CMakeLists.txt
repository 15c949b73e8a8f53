add_vyre_tool(vyre-lsp-server SHARED_MLIR SOURCES vyre-lsp-server.cpp LINK VyreToolSupport)
