//===- vyre-lsp-server.cpp - MLIR's language server, with vyre ------------===//

#include "support/Tool.h"
#include "vyre/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  vyre::tools::InitTool init(argc, argv);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  vyre::registerAllVyreDialects(registry);
  return failed(mlir::MlirLspServerMain(argc, argv, registry));
}
