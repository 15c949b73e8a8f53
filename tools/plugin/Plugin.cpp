//===- Plugin.cpp - vyre inside the stock mlir-opt ------------------------===//

#include "vyre/Registration.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "vyre", VYRE_VERSION,
          [](DialectRegistry *registry) {
            vyre::registerAllVyreDialects(*registry);
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "vyre", VYRE_VERSION,
          [] { vyre::registerAllVyrePasses(); }};
}
