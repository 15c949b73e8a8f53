//===- EmitFunctions.cpp - Kernels, helpers and calls ---------------------===//
//
// A helper takes a pointer, or a bulky value, as some memory and the index of a
// cell. After its own parameters it takes a place for a bulky result, and then
// the memory of each global that it uses.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/FoldUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace vyre::wgsl {

static bool isPassedAsPlace(const Type *type) {
  return type->kind == Type::Pointer || isBulky(type);
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

/// Parameters' names must differ, and be ASCII.
static mlir::ArrayAttr makeParameterNames(mlir::MLIRContext *context,
                                          ArrayRef<std::string> wanted) {
  llvm::StringSet<> taken;
  SmallVector<mlir::Attribute> names;
  for (StringRef original : wanted) {
    std::string name;
    for (char byte : original)
      name += llvm::isASCII(byte) ? std::string(1, byte)
                                  : "$" + llvm::toHex(uint8_t(byte));
    while (!taken.insert(name).second)
      name += '_';
    names.push_back(mlir::StringAttr::get(context, name));
  }
  return mlir::ArrayAttr::get(context, names);
}

FuncOp ModuleEmitter::getHelper(const Function &function,
                                mlir::TypeRange parameters) {
  Emitter e(locate(function.at), module.getContext());
  SmallVector<mlir::Type, 1> results;
  if (function.result->kind != Type::Void && !isBulky(function.result))
    results.push_back(storage.getValueType(function.result));
  mlir::FunctionType type = e.getFunctionType(parameters, results);
  FuncOp &helper = helpers[{&function, type}];
  if (helper)
    return helper;

  SmallVector<std::string> names;
  for (const Variable *parameter : function.parameters) {
    names.push_back(parameter->name.str());
    if (isPassedAsPlace(parameter->type))
      names.push_back(names.back() + ".index");
  }
  if (isBulky(function.result))
    names.append({"result", "result.index"});
  for (const Variable *global : function.globals)
    names.push_back(global->name.str());
  helper = FuncOp::create(e, function.name, type);
  helper.setArgNamesAttr(makeParameterNames(e.getContext(), names));
  helper.setPrivate();
  symbols.insert(helper);
  pending.emplace_back(&function, helper);
  return helper;
}

KernelOp ModuleEmitter::declareKernel(const Function &entry,
                                      ArrayRef<const Variable *> buffers) {
  Emitter e(locate(entry.at), module.getContext());
  SmallVector<mlir::Type> types;
  SmallVector<std::string> names;
  for (const Variable *buffer : buffers) {
    types.push_back(storage.getBufferType(*buffer));
    names.push_back(buffer->name.str());
  }
  auto kernel = KernelOp::create(e, entry.name, types, ArrayRef<StringRef>(),
                                 entry.workgroupSize);
  kernel.setArgNamesAttr(makeParameterNames(e.getContext(), names));
  for (auto [position, buffer] : llvm::enumerate(buffers)) {
    kernel.setArgAttrs(position, storage.describe(*buffer));
    kernel.getArgument(position).setLoc(locate(buffer->at));
  }
  symbols.insert(kernel);
  return kernel;
}

/// In the order of their groups and bindings.
static SmallVector<const Variable *> getBuffers(const Function &entry) {
  SmallVector<const Variable *> buffers =
      llvm::filter_to_vector(entry.globals, std::mem_fn(&Variable::isBuffer));
  llvm::sort(buffers, [](const Variable *first, const Variable *second) {
    return std::tie(first->binding, first->at) <
           std::tie(second->binding, second->at);
  });
  return buffers;
}

/// Formulas leave a constant at each use, and parts that nothing uses.
static void tidy(mlir::ModuleOp module) {
  module.walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>(
      [](mlir::Operation *op) {
        if (!op->getNumRegions() && op->getNumResults() && op->use_empty() &&
            mlir::isPure(op))
          op->erase();
      });
  mlir::OperationFolder folder(module.getContext());
  module.walk(
      [&](mlir::arith::ConstantOp op) { folder.insertKnownConstant(op); });
}

bool ModuleEmitter::isTooLarge() const {
  return numOps > maxInlinedOps || tooDeep;
}

void ModuleEmitter::checkNesting(mlir::Block *block, Position statement) {
  uint64_t depth = 0;
  for (; !llvm::isa<mlir::FunctionOpInterface>(block->getParentOp()); ++depth)
    block = block->getParentOp()->getBlock();
  if (depth > maxNesting && !tooDeep)
    tooDeep = statement;
}

mlir::LogicalResult ModuleEmitter::emit() {
  // The kernels come first, so that they keep their names.
  auto kernels =
      llvm::map_to_vector(shader.entries, [&](const Function *entry) {
        return declareKernel(*entry, getBuffers(*entry));
      });
  for (auto [entry, kernel] : llvm::zip_equal(shader.entries, kernels))
    FunctionEmitter(*this, *entry, kernel).emitKernel(getBuffers(*entry));
  for (; !pending.empty() && !isTooLarge(); pending.pop_front())
    FunctionEmitter(*this, *pending.front().first, pending.front().second)
        .emitHelper();
  if (tooDeep)
    return mlir::emitError(locate(*tooDeep),
                           "this statement is under more than ")
           << maxNesting
           << " branches, counting each 'else if' and each earlier 'continue' "
              "or 'break' in a switch";
  if (isTooLarge())
    return mlir::emitError(locate(shader.entries.front()->at),
                           "the shader makes more than ")
           << maxInlinedOps << " ops, which is the limit";
  tidy(module);
  return mlir::success();
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

FunctionEmitter::FunctionEmitter(ModuleEmitter &module,
                                 const Function &function,
                                 mlir::FunctionOpInterface op)
    : Algebra(module.shader.types), module(module), storage(module.storage),
      function(function), op(op),
      e(op.getLoc(), &op.front(), op.front().end(), &module) {}

void FunctionEmitter::name(Value value, const Variable &variable) {
  if (mlir::Operation *maker = value.getDefiningOp();
      maker && !llvm::isa<mlir::NameLoc>(maker->getLoc()))
    maker->setLoc(
        mlir::NameLoc::get(e.getStringAttr(variable.name), maker->getLoc()));
}

template <typename Op>
static Value emitTriple(Emitter &e) {
  Values lanes;
  for (Dimension dimension : {Dimension::X, Dimension::Y, Dimension::Z})
    lanes.push_back(Op::create(e, dimension));
  return e.assemble(mlir::VectorType::get(3, e.getI32Type()), lanes);
}

/// Numbers the places in the grid, with x running fastest. A workgroup takes up
/// `extents` of them.
template <typename Op>
static Value emitLinearId(Emitter &e, ArrayRef<int32_t> extents) {
  Expr index = e(Op::create(e, Dimension::Z));
  for (Dimension dimension : {Dimension::Y, Dimension::X}) {
    index = index * NumWorkgroupsOp::create(e, dimension).getResult() *
            extents[unsigned(dimension)];
    index = index + Op::create(e, dimension).getResult();
  }
  return index;
}

Value FunctionEmitter::emitBuiltinValue(StringRef builtin) {
  if (builtin == "global_invocation_id")
    return emitTriple<GlobalIdOp>(e);
  if (builtin == "local_invocation_id")
    return emitTriple<LocalIdOp>(e);
  if (builtin == "workgroup_id")
    return emitTriple<WorkgroupIdOp>(e);
  if (builtin == "num_workgroups")
    return emitTriple<NumWorkgroupsOp>(e);
  if (builtin == "global_invocation_index")
    return emitLinearId<GlobalIdOp>(
        e, llvm::cast<KernelOp>(*op).getWorkgroupSize());
  if (builtin == "workgroup_index")
    return emitLinearId<WorkgroupIdOp>(e, {1, 1, 1});
  if (builtin == "local_invocation_index")
    return LocalIndexOp::create(e);
  if (builtin == "subgroup_invocation_id")
    return LaneIdOp::create(e);
  if (builtin == "subgroup_id")
    return SubgroupIdOp::create(e);
  if (builtin == "num_subgroups")
    return NumSubgroupsOp::create(e);
  assert(builtin == "subgroup_size");
  return SubgroupSizeOp::create(e);
}

void FunctionEmitter::emitKernel(ArrayRef<const Variable *> buffers) {
  for (auto [buffer, memory] : llvm::zip_equal(buffers, op.getArguments()))
    places[buffer] = {buffer->type->element, memory};
  for (const Variable *global : function.globals)
    if (!global->isBuffer())
      emitStatement(Declaration{global});
  for (const Variable *parameter : function.parameters) {
    moveTo(parameter->at);
    Values members;
    for (const Member &member : parameter->type->members)
      members.push_back(emitBuiltinValue(member.builtin));
    values[parameter] =
        members.empty()
            ? emitBuiltinValue(parameter->builtin)
            : PackOp::create(e, storage.getValueType(parameter->type), members);
    name(values[parameter], *parameter);
  }
  emitBody();
}

void FunctionEmitter::emitHelper() {
  mlir::BlockArgument *next = op.getArguments().begin();
  auto takePlace = [&](const Type *type) {
    Place place{type, *next++, *next++};
    place.alignment = countCells(place.root, type->alignment);
    return place;
  };
  for (const Variable *parameter : function.parameters) {
    const Type *type = parameter->type;
    if (isPassedAsPlace(type))
      places[parameter] = takePlace(type->isView() ? type->element : type);
    else
      values[parameter] = *next++;
  }
  if (isBulky(function.result))
    resultPlace = takePlace(function.result);
  for (const Variable *global : function.globals)
    places[global] = {.type = global->type->element,
                      .root = *next++,
                      .endsMemory = !global->isBuffer()};
  emitBody();
}

void FunctionEmitter::emitBody() {
  emitBlock(function.body);
  if (op.front().mightHaveTerminator())
    return;
  // If there is a result, every path has returned before this.
  Values results;
  for (mlir::Type type : op.getResultTypes())
    results.push_back(e.zero(type));
  ReturnOp::create(e, results);
}

static bool takesPointer(const Expression *expression) {
  return expression->type->kind == Type::Pointer ||
         llvm::any_of(expression->operands, takesPointer);
}

Values FunctionEmitter::emitCall(const Expression &call, const Place *result) {
  Values arguments;
  auto pass = [&](const Place &place) {
    // The callee's offsets must not bring an address back into bounds.
    Value address = getAddress(place);
    if (place.isOutside)
      address = e(place.isOutside).select(outsideAddress, address);
    arguments.append({place.root, address});
  };
  // Without a pointer, nothing in the call can change a local variable.
  bool keepsLocals = llvm::none_of(call.operands, takesPointer);
  for (const Expression *argument : call.operands) {
    const Expression *source =
        argument->kind == Expression::Load ? argument->operands[0] : nullptr;
    if (!isPassedAsPlace(argument->type))
      arguments.push_back(emitValue(*argument));
    else if (keepsLocals && source &&
             source->type->space == AddressSpace::Function)
      pass(emitPlace(*source));
    else
      pass(emitPlace(*argument));
  }
  if (result)
    pass(*result);
  for (const Variable *global : call.callee->globals)
    arguments.push_back(places.at(global).root);
  FuncOp helper =
      module.getHelper(*call.callee, mlir::ValueRange(arguments).getTypes());
  moveTo(call.at);
  return CallOp::create(e, helper.getResultTypes(), helper.getSymName(),
                        arguments)
      .getResults();
}

} // namespace vyre::wgsl
