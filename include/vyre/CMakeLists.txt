set(reference "${PROJECT_BINARY_DIR}/reference")

vyre_tablegen(vyre-headers Dialect/VyreBase.td Dialect/VyreDialect.h.inc -gen-dialect-decls)
vyre_tablegen(vyre-headers Dialect/VyreBase.td Dialect/VyreDialect.cpp.inc -gen-dialect-defs)
vyre_tablegen(vyre-headers Dialect/VyreBase.td Dialect/VyreEnums.h.inc -gen-enum-decls)
vyre_tablegen(vyre-headers Dialect/VyreBase.td Dialect/VyreEnums.cpp.inc -gen-enum-defs)
vyre_tablegen(vyre-headers Dialect/VyreTypes.td Dialect/VyreTypes.h.inc -gen-typedef-decls)
vyre_tablegen(vyre-headers Dialect/VyreTypes.td Dialect/VyreTypes.cpp.inc -gen-typedef-defs)
vyre_tablegen(vyre-headers Dialect/VyreAttrs.td Dialect/VyreAttrs.h.inc -gen-attrdef-decls)
vyre_tablegen(vyre-headers Dialect/VyreAttrs.td Dialect/VyreAttrs.cpp.inc -gen-attrdef-defs)
vyre_tablegen(vyre-headers Dialect/VyreOps.td Dialect/VyreOps.h.inc -gen-op-decls)
vyre_tablegen(vyre-headers Dialect/VyreOps.td Dialect/VyreOps.cpp.inc -gen-op-defs)
vyre_tablegen(vyre-headers Dialect/LibraryOp.td Dialect/LibraryOp.h.inc -gen-op-interface-decls)
vyre_tablegen(vyre-headers Dialect/LibraryOp.td Dialect/LibraryOp.cpp.inc -gen-op-interface-defs)
vyre_tablegen(vyre-reference Dialect/VyreOps.td "${reference}/dialect.md"
  -gen-dialect-doc -dialect=vyre)

vyre_tablegen(vyre-headers Transforms/Passes.td Transforms/Passes.h.inc
  -gen-pass-decls -name VyreTransforms)
vyre_tablegen(vyre-reference Transforms/Passes.td "${reference}/transforms.md" -gen-pass-doc)

vyre_tablegen(vyre-headers Optimizer/Passes.td Optimizer/Passes.h.inc
  -gen-pass-decls -name VyreOptimizer)
vyre_tablegen(vyre-reference Optimizer/Passes.td "${reference}/optimizer.md" -gen-pass-doc)

vyre_tablegen(vyre-headers Conversion/Passes.td Conversion/Passes.h.inc
  -gen-pass-decls -name VyreConversion)
vyre_tablegen(vyre-reference Conversion/Passes.td "${reference}/conversions.md" -gen-pass-doc)

vyre_tablegen(vyre-headers Import/Passes.td Import/Passes.h.inc -gen-pass-decls -name VyreImport)
vyre_tablegen(vyre-reference Import/Passes.td "${reference}/import.md" -gen-pass-doc)

vyre_tablegen(vyre-headers Linalg/Passes.td Linalg/Passes.h.inc -gen-pass-decls -name VyreLinalg)
vyre_tablegen(vyre-reference Linalg/Passes.td "${reference}/linalg.md" -gen-pass-doc)

vyre_tablegen(vyre-headers Host/HostOps.td Host/HostOps.h.inc -gen-op-decls)
vyre_tablegen(vyre-headers Host/HostOps.td Host/HostOps.cpp.inc -gen-op-defs)
vyre_tablegen(vyre-reference Host/HostOps.td "${reference}/host.md" -gen-op-doc)
vyre_tablegen(vyre-headers Host/Passes.td Host/Passes.h.inc -gen-pass-decls -name VyreHost)
vyre_tablegen(vyre-reference Host/Passes.td "${reference}/host-passes.md" -gen-pass-doc)
