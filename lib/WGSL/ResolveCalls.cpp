//===- ResolveCalls.cpp - Functions and constructors ----------------------===//

#include "Formulas.h"
#include "Resolver.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre::wgsl {

static std::string listTypes(ArrayRef<const Expression *> values) {
  auto getName = [](const Expression *value) { return value->type->getName(); };
  return "(" + llvm::join(llvm::map_range(values, getName), ", ") + ")";
}

bool Resolver::convertAll(Expressions &values, ArrayRef<const Type *> wanted) {
  for (auto [value, type] : llvm::zip_equal(values, wanted))
    if (!(value = convert(value, type)))
      return false;
  return true;
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

Variable *findOrigin(const Expression *view) {
  while (!view->variable)
    view = view->operands[0];
  return view->variable->origin ? view->variable->origin : view->variable;
}

const Expression *Resolver::callFunction(Global &callee, Position at,
                                         Expressions arguments) {
  const Function &function = *callee.function;
  if (!context.function)
    return error(at, "'" + function.name +
                         "' can be called only from another function");
  if (arguments.size() != function.parameters.size()) {
    error(at, "'" + function.name + "' takes " +
                  Twine(function.parameters.size()) +
                  " arguments, but is given " + Twine(arguments.size()));
    return diagnostics.note(function.at, "it is declared here");
  }
  if (!convertAll(arguments, llvm::map_to_vector(function.parameters,
                                                 std::mem_fn(&Variable::type))))
    return diagnostics.note(function.at, "the function is declared here");
  for (const Expression *argument : arguments)
    if (argument->type->kind == Type::Pointer)
      findOrigin(argument)->isPassedByPointer = true;
  context.function->callees.insert({&callee, at});
  return add({.kind = Expression::Call,
              .type = function.result,
              .at = at,
              .operands = std::move(arguments),
              .callee = &function});
}

const Expression *Resolver::callBuiltin(const Token &name,
                                        Expressions arguments) {
  auto given = llvm::map_to_vector(arguments, std::mem_fn(&Expression::type));
  bool areConstant = llvm::all_of(arguments, [](const Expression *argument) {
    return argument->stage == Stage::Const;
  });
  auto overloads =
      llvm::make_filter_range(getBuiltins(), [&](const Builtin &each) {
        return each.name == name.text;
      });
  for (const Builtin &builtin : overloads) {
    std::optional<Instance> instance =
        instantiate(builtin, given, areConstant, types);
    if (!instance)
      continue;
    if (!convertAll(arguments, instance->parameters))
      return nullptr;
    if (builtin.formula)
      return compute(builtin.formula, instance->result, name.at, arguments);
    return add({.kind = Expression::IntrinsicCall,
                .type = instance->result,
                .at = name.at,
                .operands = std::move(arguments),
                .builtin = &builtin});
  }
  error(name.at, "'" + name.text + "' cannot take " + listTypes(arguments));
  for (const Builtin &builtin : overloads)
    diagnostics.note(name.at, "there is " + describe(builtin));
  return nullptr;
}

const Expression *
Resolver::resolveBitcast(const syntax::Expression &call,
                         ArrayRef<const Expression *> arguments) {
  Position at = call.token.at;
  if (call.templateArguments.size() != 1 || arguments.size() != 1)
    return error(at,
                 "'bitcast' takes a type and a value, as in bitcast<u32>(x)");
  const Type *type = resolveType(call.templateArguments[0]);
  if (!type)
    return nullptr;
  const Expression *value = arguments[0];
  // An abstract integer may need all 32 bits.
  if (value->type->isAbstract && value->type->isInteger()) {
    const Constant *first =
        value->type->count ? value->value->getPart(0) : value->value;
    if (first->integer > INT32_MAX ||
        (type->isUnsigned() && first->integer >= 0))
      value = convert(value, types.withScalar(value->type, Type::U32));
  }
  if (!(value = concretize(value)))
    return nullptr;
  auto hasBits = [](const Type *of) {
    return of->isScalarOrVector() && !of->isBool();
  };
  if (!hasBits(type) || !hasBits(value->type) ||
      type->size != value->type->size)
    return error(at, "'bitcast' cannot make " + type->quote() + " of " +
                         value->type->quote());
  // A constant cannot be infinite or NaN, so the device makes those.
  if (value->stage != Stage::Runtime && context.function) {
    evaluator.evaluate(formulas::bitcast, type, value->value);
    if (!evaluator.takeProblem().empty())
      value = addLiteral(value->value, at, Stage::Runtime);
  }
  return compute(formulas::bitcast, type, at, value);
}

//===----------------------------------------------------------------------===//
// Constructors
//===----------------------------------------------------------------------===//

/// For `vec3(...)`, `mat2x2(...)` and `array(...)`, which do not name a scalar.
const Type *Resolver::inferType(const TypeGenerator &generator,
                                const Token &name,
                                ArrayRef<const Expression *> arguments) {
  Type::Kind kind = generator.kind;
  if (arguments.empty() && kind != Type::Vector)
    return error(name.at, "'" + name.text + "()' needs a type, as in <f32>");
  const Type *common = nullptr;
  for (const Expression *argument : arguments) {
    const Type *own =
        kind == Type::Array ? argument->type : argument->type->getScalar();
    const Type *next = common ? findCommonType(common, own) : own;
    if (!next)
      return error(argument->at, "this is " + own->quote() +
                                     ", but the earlier arguments are " +
                                     common->quote());
    common = next;
  }
  if (kind == Type::Array)
    return makeArray(common, arguments.size(), name.at);
  if (!common || (kind == Type::Matrix && common->kind == Type::AbstractInt))
    common = types.get(common ? Type::AbstractFloat : Type::AbstractInt);
  if (!common->isScalar() || (kind == Type::Matrix && !common->isFloat()))
    return error(name.at, "'" + name.text + "' cannot hold " + common->quote());
  return types.get(kind, types.getVector(common, generator.rows),
                   generator.count);
}

/// The types that a constructor wants for such arguments, or none if they are
/// too many or too few.
static SmallVector<const Type *>
getParameters(const Type *type, ArrayRef<const Expression *> arguments,
              Types &types) {
  SmallVector<const Type *> parameters;
  size_t count = arguments.size(), lanes = 0;
  if (type->kind == Type::Vector) {
    for (const Expression *argument : arguments) {
      const Type *given = argument->type;
      uint32_t own = given->kind == Type::Vector ? given->count : 0;
      parameters.push_back(types.getVector(type->element, own));
      lanes += std::max(own, 1u);
    }
    return lanes == 1 || lanes == type->count ? parameters
                                              : decltype(parameters)();
  }
  if (type->kind == Type::Matrix && count == type->count * type->element->count)
    parameters.assign(count, type->getScalar());
  else if (count == type->count)
    for (unsigned position = 0; position < count; ++position)
      parameters.push_back(type->getPart(position));
  return parameters;
}

const Expression *Resolver::construct(const Type *type, Position at,
                                      Expressions arguments) {
  if (!type->isConstructible())
    return error(at, "there can be no value of " + type->quote());
  if (arguments.empty())
    return addLiteral(evaluator.getZero(type), at, Stage::Const);
  if (const Type *given = arguments[0]->type;
      arguments.size() == 1 && type->kind <= Type::Matrix &&
      given->kind <= Type::Matrix &&
      types.withScalar(given, type->getScalar()) == type)
    return compute(formulas::convert, type, at, arguments);
  SmallVector<const Type *> parameters = getParameters(type, arguments, types);
  if (parameters.empty())
    return error(at, type->quote() + " cannot be made of " +
                         (arguments.size() > 16
                              ? std::to_string(arguments.size()) + " values"
                              : listTypes(arguments)));
  if (!convertAll(arguments, parameters))
    return nullptr;
  return compute(formulas::construct, type, at, arguments);
}

const Expression *Resolver::resolveCall(const syntax::Expression &call) {
  const Token &name = call.token;
  if (findLocal(name.text))
    return error(name.at,
                 "'" + name.text + "' is a value here, not a function");
  Global *global = globalsByName.lookup(name.text);
  const TypeGenerator *generator = findPredeclaredType(name.text);
  if (!global && !generator && !isBuiltin(name.text))
    return reportUnknown(name, "function");
  if (global && !require(*global, name.at))
    return nullptr;

  Expressions arguments;
  for (const syntax::Expression &operand : call.operands)
    if (!arguments.emplace_back(resolveValue(operand)))
      return nullptr;
  if (global ? bool(global->type) : bool(generator)) {
    bool isInferred = !global && !generator->scalar &&
                      generator->kind <= Type::Array &&
                      call.templateArguments.empty();
    const Type *type = isInferred ? inferType(*generator, name, arguments)
                                  : resolveType({syntax::Expression::Name, name,
                                                 call.templateArguments});
    return type ? construct(type, name.at, std::move(arguments)) : nullptr;
  }
  if (global && !global->function)
    return error(name.at, "'" + name.text + "' is a value, not a function");
  if (!global && name.is("bitcast"))
    return resolveBitcast(call, arguments);
  if (!call.templateArguments.empty())
    return error(name.at, "'" + name.text + "' takes no template list");
  return global ? callFunction(*global, name.at, std::move(arguments))
                : callBuiltin(name, std::move(arguments));
}

} // namespace vyre::wgsl
