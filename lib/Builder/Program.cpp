//===- Program.cpp - The host side ----------------------------------------===//

#include "vyre/Builder/Program.h"
#include "Session.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::dsl {

U64 AnyArray::capacity() const {
  return U64::fromValue(
      wrap(CapacityOp::create(Session::emit(), unwrap(value))));
}

void AnyArray::setLength(const AnyArray &length) {
  update(wrap(SetLengthOp::create(Session::emit(), unwrap(value),
                                  unwrap(length.value))));
}

void AnyArray::update(Value next) {
  if (region != emit::getRegion())
    emit::error("a repeat writes to a buffer that it does not carry");
  value.impl = next.impl;
}

AnyKernel defineKernel(
    const KernelOptions &options, std::span<const Type> parameters,
    const std::function<void(Kernel &, std::span<const Value>)> &body) {
  // `{64}` leaves the other extents 0.
  std::array<uint32_t, 3> size = options.workgroupSize;
  size[1] = std::max(size[1], 1u);
  size[2] = std::max(size[2], 1u);

  Session &session = Session::get();
  mlir::OpBuilder detached(session.builder.getContext());
  auto op = KernelOp::create(
      detached, session.builder.getLoc(), options.name, unwrap(parameters),
      llvm::to_vector_of<llvm::StringRef>(options.parameterNames),
      llvm::to_vector_of<int32_t>(size));
  op.setFullSubgroups(options.fullSubgroups);
  // A library op's kernel takes the op's location, so that an error about the
  // target's limits points at the user's code.
  mlir::Location definition = op.getLoc();
  if (session.caller)
    op->setLoc(session.caller);
  session.declare(op);
  session.fill<ReturnOp>(op.front(), [&] {
    Kernel kernel(size);
    body(kernel, wrapAll(op.getArguments()));
  });
  session.builder.setLoc(definition);
  return {op.getOperation()};
}

void Program::dispatchAny(AnyKernel kernel, const Grid &grid,
                          const std::vector<Value> &arguments,
                          std::span<AnyArray *const> written) {
  auto op = DispatchOp::create(
      Session::emit(),
      cast<KernelOp>(static_cast<mlir::Operation *>(kernel.impl)),
      unwrap(grid.extents), unwrap(arguments));
  if (grid.count)
    op.getCountMutable().assign(unwrap(grid.count));
  if (written.size() != op.getNumResults() ||
      llvm::SmallPtrSet<AnyArray *, 8>(llvm::from_range, written).size() !=
          written.size())
    return emit::error("each writable parameter needs a buffer of its own");
  for (auto [array, result] : llvm::zip_equal(written, op.getResults()))
    array->update(wrap(result));
}

mlir::Value Launch::getParameter(mlir::Value outer, mlir::Type type) {
  mlir::Value &parameter = parameters[{outer, type}];
  if (!parameter)
    parameter = cast<KernelOp>(kernel).appendParameter(
        type, "arg" + llvm::Twine(parameters.size() - 1));
  return parameter;
}

/// Null, after an error, unless `outer` can be passed to a launch.
static Launch *findLaunch(mlir::Value outer) {
  Launch *launch = Session::get().launch;
  if (launch &&
      !launch->kernel->isAncestor(outer.getParentBlock()->getParentOp()))
    return launch;
  emit::error("only the body of a launch can read, write or capture, and only "
              "a value of the program");
  return nullptr;
}

Value emit::capture(Value outer) {
  if (Session::get().isInMap)
    return outer;
  mlir::Value value = unwrap(outer);
  Launch *launch = findLaunch(value);
  if (!launch)
    return outer;
  if (matchPattern(value, mlir::m_Constant()))
    return wrap(Session::emit().clone(*value.getDefiningOp())->getResult(0));
  return wrap(launch->getParameter(value, value.getType()));
}

Value AnyArray::writeAny() {
  Launch *launch = findLaunch(unwrap(value));
  if (!launch)
    return value;
  if (!llvm::is_contained(launch->written, this))
    launch->written.push_back(this);
  return wrap(launch->getParameter(
      unwrap(value),
      unwrap(Type::buffer(getElementType(), Access::ReadWrite))));
}

/// Gives an earlier launch's kernel in place of `kernel`, if they differ only
/// in their symbols. A launch in a C++ loop is then compiled once.
static AnyKernel reuse(std::string_view name, KernelOp kernel) {
  Session &session = Session::get();
  for (mlir::Operation *op : session.launched[name]) {
    auto earlier = cast<KernelOp>(op);
    mlir::NamedAttrList attributes = kernel->getAttrDictionary();
    attributes.set(kernel.getSymNameAttrName(), earlier.getSymNameAttr());
    if (attributes == mlir::NamedAttrList(earlier->getAttrDictionary()) &&
        mlir::OperationEquivalence::isRegionEquivalentTo(
            &kernel.getBody(), &earlier.getBody(),
            mlir::OperationEquivalence::None)) {
      session.erase(kernel);
      return {op};
    }
  }
  session.launched[name].push_back(kernel);
  return {kernel.getOperation()};
}

void Program::launch(const KernelOptions &options, const Grid &grid,
                     const std::function<void(Kernel &)> &body, Where where) {
  emit::at(where);
  Session &session = Session::get();
  Launch launch;
  defineKernel(options, {}, [&](Kernel &k, std::span<const Value>) {
    launch.kernel = session.builder.getBlock()->getParentOp();
    llvm::SaveAndRestore guard(session.launch, &launch);
    body(k);
  });
  std::vector<Value> arguments;
  for (auto [outer, type] : llvm::make_first_range(launch.parameters))
    arguments.push_back(wrap(outer));
  dispatchAny(reuse(options.name, cast<KernelOp>(launch.kernel)), grid,
              arguments, launch.written);
}

void Program::launchEach(std::string_view name, U64 count,
                         const std::function<void(Kernel &, U32)> &body,
                         Where where) {
  constexpr uint32_t workgroupSize = 256;
  launch(
      {name, {workgroupSize}}, divideCeil(count, workgroupSize),
      [&](Kernel &k) { body(k, k.globalId(Dimension::X, where)); }, where);
}

AnyArray Program::allocAny(Type element, U64 capacity, bool isZeroed) {
  return AnyArray(
      wrap(AllocOp::create(Session::emit(), unwrap(Type::buffer(element)),
                           unwrap(capacity.toValue()), !isZeroed)));
}

AnyArray Program::embedAny(Type element, std::span<const std::byte> bytes) {
  auto type = mlir::RankedTensorType::get(bytes.size() / element.getSize(),
                                          unwrap(element));
  return AnyArray(wrap(
      EmbedOp::create(Session::emit(), unwrap(Type::buffer(element)),
                      mlir::DenseElementsAttr::getFromRawBuffer(
                          type, {reinterpret_cast<const char *>(bytes.data()),
                                 bytes.size()}))));
}

AnyArray Program::allocLike(Type element, std::span<const AnyArray> models,
                            bool isZeroed) {
  auto values = llvm::map_to_vector(
      models, [](const AnyArray &model) { return unwrap(model.value); });
  return AnyArray(wrap(AllocLikeOp::create(
      Session::emit(), unwrap(Type::buffer(element)), values, !isZeroed)));
}

void Program::repeat(U64 count, const RepeatOptions &options,
                     const std::function<void(U64)> &body) {
  auto regions = llvm::map_to_vector(
      options.carry, [](const AnyArray &array) { return array.region; });
  auto getCarried = [&] {
    return llvm::map_to_vector(options.carry, [](const AnyArray &array) {
      return unwrap(array.value);
    });
  };
  auto op =
      RepeatOp::create(Session::emit(), unwrap(count.toValue()), getCarried());
  if (options.batch)
    op.setBatch(options.batch);
  for (auto [position, array] : llvm::enumerate(options.carry))
    if (&array.get() == options.whileSet)
      op.setFlag(position);
  if (options.whileSet && !op.getFlag())
    emit::error(
        "the flag of a repeat must be one of the buffers that it carries");

  Session::get().fill<YieldOp>(op.getBody().front(), [&] {
    for (auto [array, carried] :
         llvm::zip_equal(options.carry, op.getCarried())) {
      array.get().region = emit::getRegion();
      array.get().value.impl = wrap(carried).impl;
    }
    body(U64::fromValue(wrap(op.getTrip())));
    YieldOp::create(Session::emit(), getCarried());
  });
  for (auto [array, region, result] :
       llvm::zip_equal(options.carry, regions, op.getResults())) {
    array.get().region = region;
    array.get().update(wrap(result));
  }
}

void Program::require(Located<Bool> condition, std::string_view message) {
  RequireOp::create(Session::emit(), unwrap(condition.toValue()), message);
}

void Program::failIf(const Array<U32> &flag, std::string_view message) {
  FailIfOp::create(Session::emit(), unwrap(flag.toValue()), message);
}

std::vector<AnyArray>
Program::call(std::string_view name,
              const std::map<std::string_view, Value> &operands,
              const std::vector<std::string_view> &flags,
              const std::map<std::string_view, std::vector<std::string>> &texts,
              Where where) {
  emit::at(where);
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  std::vector<const LibraryOpInfo *> ops = getLibraryOps(*builder.getContext());
  auto info = llvm::find_if(
      ops, [&](auto *op) { return op->name == name && !op->takesRegions; });
  if (info == ops.end()) {
    emit::error("there is no library op '" + std::string(name) + "'");
    return {};
  }
  auto checkPort = [&](std::string_view given, bool isFlag) {
    if (llvm::none_of((*info)->ports, [&](const Port &port) {
          return port.name == given && port.kind != Port::Kind::Output &&
                 (port.kind == Port::Kind::Flag) == isFlag;
        }))
      emit::error(std::string(name) + " has no " +
                  (isFlag ? "flag '" : "operand '") + std::string(given) + "'");
  };
  llvm::StringMap<mlir::Value> values;
  for (auto [port, value] : operands) {
    checkPort(port, /*isFlag=*/false);
    values[port] = unwrap(value);
  }
  llvm::StringMap<bool> set;
  for (std::string_view flag : flags) {
    checkPort(flag, /*isFlag=*/true);
    set[flag] = true;
  }
  auto first = operands.find((*info)->getTypedPort().name);
  if (const Port *sign = (*info)->findPort(Port::Role::Sign))
    set[sign->name] |= first != operands.end() && first->second.isSigned;
  auto isSigned = [&](mlir::Value operand) {
    return llvm::any_of(llvm::make_second_range(operands), [&](Value given) {
      return unwrap(given) == operand && given.isSigned;
    });
  };
  llvm::StringMap<std::vector<std::string>> strings;
  for (const auto &[port, text] : texts) {
    checkPort(port, /*isFlag=*/true);
    strings[port] = text;
  }
  std::vector<AnyArray> results;
  for (mlir::OpResult result : createLibraryOp(builder, builder.getLoc(),
                                               **info, values, set, {}, strings)
                                   ->getResults())
    results.emplace_back(
        Value{wrap(result).impl, isSignedResult(result, isSigned)});
  return results;
}

} // namespace vyre::dsl
