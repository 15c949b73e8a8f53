//===- Spirv.cpp - What the runtime looks for in a kernel's code ----------===//

#include "Spirv.h"

#include <algorithm>
#include <vector>

using namespace vyre;

using Operands = std::span<const uint32_t>;

/// Calls `visit` with each instruction's opcode and operands, if it has any.
static void forEachInstruction(std::span<const uint32_t> code, auto visit) {
  constexpr size_t headerWords = 5;
  for (size_t at = headerWords; at < code.size();) {
    size_t length = std::clamp<size_t>(code[at] >> 16, 1, code.size() - at);
    if (length > 1)
      visit(uint16_t(code[at]), code.subspan(at + 1, length - 1));
    at += length;
  }
}

uint32_t rt::measureNesting(std::span<const uint32_t> code) {
  constexpr uint16_t opLoopMerge = 246, opSelectionMerge = 247, opLabel = 248;
  // The labels at which the open constructs end.
  std::vector<uint32_t> loops, branches;
  size_t deepest = 0;
  forEachInstruction(code, [&](uint16_t opcode, Operands operands) {
    if (opcode == opLoopMerge || opcode == opSelectionMerge)
      (opcode == opLoopMerge ? loops : branches).push_back(operands[0]);
    for (std::vector<uint32_t> *open : {&loops, &branches})
      if (opcode == opLabel && !open->empty() && open->back() == operands[0])
        open->pop_back();
    deepest = std::max(
        {deepest, loops.size(), branches.size() + (opcode == opLoopMerge)});
  });
  return deepest;
}

bool rt::numbersSubgroups(std::span<const uint32_t> code) {
  constexpr uint16_t opDecorate = 71;
  constexpr uint32_t builtIn = 11, numSubgroups = 38, subgroupId = 40;
  bool isFound = false;
  forEachInstruction(code, [&](uint16_t opcode, Operands operands) {
    isFound |= opcode == opDecorate && operands.size() == 3 &&
               operands[1] == builtIn &&
               (operands[2] == numSubgroups || operands[2] == subgroupId);
  });
  return isFound;
}
