//===- xor.cpp - xor.mlir, through the builder ----------------------------===//
//
// Prints the module, so that: xor-builder
//
//===----------------------------------------------------------------------===//

#include "vyre/Builder/Builder.h"

#include <iostream>

using namespace vyre::dsl;

static void xorBuffers(Kernel &k, Input<U32> a, Input<U32> b, Buffer<U32> out) {
  U32 i = k.globalId();
  out[i] = a[i] ^ b[i];
}

int main() {
  Module module;
  module.kernel({.name = "xor",
                 .workgroupSize = {256},
                 .parameterNames = {"a", "b", "out"}},
                xorBuffers);

  std::string errors;
  std::optional<std::string> text = module.print(errors);
  if (!text) {
    std::cerr << errors;
    return 1;
  }
  std::cout << *text;
}
