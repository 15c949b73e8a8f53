//===- PrintPlans.cpp - A bundle's plans as text --------------------------===//
//
// `$N` is a slot, and `%N` a number that the host computes. The text is for
// people and for tests, and nothing reads it back.
//
//===----------------------------------------------------------------------===//

#include "vyre/Target/Export.h"

#include "Bundle_generated.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace vyre;
using llvm::formatv;

namespace {
class PlanPrinter {
public:
  PlanPrinter(raw_ostream &os, const fb::VariantT &variant,
              const fb::EntryT &entry)
      : os(os), variant(variant), entry(entry) {}

  void print();

private:
  /// A constant or a parameter is shown as itself, and the rest by number.
  std::string name(uint32_t expression) const;
  std::string listNames(ArrayRef<uint32_t> expressions) const {
    return llvm::join(
        llvm::map_range(expressions, [&](uint32_t id) { return name(id); }),
        ", ");
  }
  void printSignature();
  void printExpression(uint32_t id);
  void printDispatch(const fb::DispatchT &dispatch);
  void printSteps(ArrayRef<std::unique_ptr<fb::StepT>> steps, unsigned indent);

  raw_ostream &os;
  const fb::VariantT &variant;
  const fb::EntryT &entry;
};
} // namespace

static std::string quote(StringRef text) {
  std::string quoted = "\"";
  llvm::raw_string_ostream os(quoted);
  llvm::printEscapedString(text, os);
  return quoted + '"';
}

std::string PlanPrinter::name(uint32_t expression) const {
  const fb::Expr &expr = entry.expressions[expression];
  switch (expr.opcode()) {
  case fb::Opcode::Constant:
    return std::to_string(expr.value());
  case fb::Opcode::Scalar:
    return entry.parameters[expr.value()]->name;
  case fb::Opcode::Length:
    return formatv("length({0})", entry.parameters[expr.value()]->name);
  case fb::Opcode::Grid:
    return formatv("grid.{0}", "xyz"[expr.value()]);
  case fb::Opcode::Trip:
    return formatv("trip{0}", expr.value());
  default:
    return formatv("%{0}", expression);
  }
}

void PlanPrinter::printExpression(uint32_t id) {
  const fb::Expr &expr = entry.expressions[id];
  if (expr.opcode() < fb::Opcode::Add)
    return;
  SmallVector<uint32_t> operands = {expr.a(), expr.b()};
  if (expr.opcode() == fb::Opcode::Select)
    operands.push_back(expr.c());
  os << formatv("    {0} = {1} {2}\n", name(id),
                StringRef(EnumNameOpcode(expr.opcode())).lower(),
                listNames(operands));
}

void PlanPrinter::printSignature() {
  for (const auto &parameter : entry.parameters) {
    os << formatv("    {0} {1}: {2}",
                  StringRef(EnumNameParameterKind(parameter->kind)).lower(),
                  parameter->name, parameter->type->spelling);
    if (parameter->kind != fb::ParameterKind::Scalar)
      os << " in $" << parameter->slot;
    os << '\n';
  }
  for (const auto &result : entry.results) {
    os << formatv("    result {0}: {1} in ${2}", result->name,
                  result->type->spelling, result->slot);
    if (result->length_slot >= 0)
      os << ", length in $" << result->length_slot;
    if (!result->status_of.empty())
      os << ", the status of " << result->status_of;
    os << '\n';
  }
}

void PlanPrinter::printDispatch(const fb::DispatchT &dispatch) {
  const fb::KernelT &kernel = *variant.kernels[dispatch.kernel];
  os << formatv("dispatch @{0}[{1}](", kernel.name, listNames(dispatch.grid));
  llvm::ListSeparator comma;
  for (auto [slot, binding] :
       llvm::zip_equal(dispatch.buffers, kernel.bindings))
    os << comma << (binding.access() == fb::Access::ReadWrite ? "inout $" : "$")
       << slot;
  for (uint32_t scalar : dispatch.scalars)
    os << comma << name(scalar);
  os << ')';
  if (dispatch.indirect >= 0)
    os << " indirect $" << dispatch.indirect;
}

void PlanPrinter::printSteps(ArrayRef<std::unique_ptr<fb::StepT>> steps,
                             unsigned indent) {
  for (const std::unique_ptr<fb::StepT> &step : steps) {
    const fb::ActionUnion &action = step->action;
    os.indent(indent);
    switch (action.type) {
    case fb::Action::NONE:
      llvm_unreachable("a step has no action");
    case fb::Action::Clear:
      os << "clear $" << action.AsClear()->slot;
      break;
    case fb::Action::Upload:
      os << formatv("upload {0} bytes to ${1}",
                    4 * action.AsUpload()->words.size(),
                    action.AsUpload()->slot);
      break;
    case fb::Action::Copy:
      os << formatv("copy ${0} to ${1}", action.AsCopy()->source,
                    action.AsCopy()->target);
      break;
    case fb::Action::Swap:
      os << formatv("swap ${0}, ${1}", action.AsSwap()->first,
                    action.AsSwap()->second);
      break;
    case fb::Action::Require:
      os << formatv("require {0}, {1}", name(action.AsRequire()->condition),
                    quote(action.AsRequire()->message));
      break;
    case fb::Action::FailIf:
      os << formatv("fail_if ${0}, {1}", action.AsFailIf()->flag,
                    quote(action.AsFailIf()->message));
      break;
    case fb::Action::Dispatch:
      printDispatch(*action.AsDispatch());
      break;
    case fb::Action::Repeat: {
      const fb::RepeatT &repeat = *action.AsRepeat();
      os << "repeat " << name(repeat.count);
      if (repeat.flag >= 0)
        os << " while $" << repeat.flag;
      if (repeat.batch)
        os << " batch " << repeat.batch;
      os << " {\n";
      printSteps(repeat.body, indent + 2);
      os.indent(indent) << '}';
      break;
    }
    }
    os << '\n';
  }
}

void PlanPrinter::print() {
  os << "  entry @" << entry.name << " {\n";
  printSignature();
  for (uint32_t id : llvm::seq<uint32_t>(entry.expressions.size()))
    printExpression(id);
  for (auto [number, slot] : llvm::enumerate(entry.slots))
    os << formatv("    ${0} = slot of {1} x {2} bytes\n", number,
                  name(slot.capacity()), slot.element_size());
  printSteps(entry.steps, /*indent=*/4);
  os << "  }\n";
}

void vyre::printPlans(raw_ostream &os, ArrayRef<uint8_t> bundle) {
  fb::ContentsT contents;
  flatbuffers::GetRoot<fb::Contents>(
      fb::GetBundle(bundle.data())->contents()->data())
      ->UnPackTo(&contents);
  for (const auto &variant : contents.variants) {
    os << "variant " << quote(variant->target) << " {\n";
    for (const auto &kernel : variant->kernels)
      os << formatv("  kernel @{0} workgroup_size({1:$[, ]}){2}\n",
                    kernel->name,
                    llvm::make_range(kernel->workgroup_size.begin(),
                                     kernel->workgroup_size.end()),
                    kernel->full_subgroups ? " full_subgroups" : "");
    for (const auto &entry : variant->entries)
      PlanPrinter(os, *variant, *entry).print();
    os << "}\n";
  }
}
