//===- PortableTest.cpp - Every library op fits the least target ----------===//

#include "vyre/Pipelines/Compiler.h"

#include <gtest/gtest.h>

using namespace vyre;

/// Only a search by line can be resumed, and it finds every line.
static bool isRefused(const LibraryOpInfo &op, const OpConfiguration &given) {
  if (!op.findPort(Port::Role::ByLine))
    return false;
  return given.flags.lookup(given.flags.lookup("by_line") ? "first"
                                                          : "partial");
}

/// With every optional operand: each combination of the Boolean flags, and then
/// each other element type.
static std::vector<OpConfiguration> configure(const LibraryOpInfo &op) {
  std::vector<OpConfiguration> all(1);
  for (const Port &port : op.ports)
    if (port.isText())
      all[0].texts[port.name] = {port.name == "rules" ? "$0" : "abcdef"};
    // A batch cannot be resumed.
    else if (port.isOptional && port.kind != Port::Kind::Flag &&
             port.name != "resume")
      all[0].given.insert(port.name);
  for (const Port &port : op.ports) {
    if (port.kind != Port::Kind::Flag || port.isText() || !port.choices.empty())
      continue;
    for (OpConfiguration other : std::vector(all)) {
      other.flags[port.name] = true;
      if (port.name == "partial" && other.given.erase("offsets"))
        other.given.insert("resume");
      all.push_back(std::move(other));
    }
  }
  std::erase_if(all, std::bind_front(isRefused, std::cref(op)));
  for (size_t i = 1; i < op.elementTypes.size(); ++i) {
    all.push_back(OpConfiguration(all[0]));
    all.back().elementType = op.elementTypes[i];
  }
  return all;
}

TEST(Library, FitsPortable) {
  Compiler compiler({.optimize = false});
  for (const LibraryOpInfo *op : compiler.getLibraryOps())
    if (!op->takesRegions)
      for (const OpConfiguration &configuration : configure(*op))
        EXPECT_EQ(
            toString(
                compiler.compile(*op, configuration, Target()).takeError()),
            "");
}
