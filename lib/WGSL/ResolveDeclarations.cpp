//===- ResolveDeclarations.cpp - Variables and signatures -----------------===//

#include "Resolver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

const syntax::Attribute *findAttribute(const syntax::Attributes &attributes,
                                       StringRef name) {
  auto found = llvm::find_if(attributes, [&](const syntax::Attribute &each) {
    return each.name.text == name;
  });
  return found == attributes.end() ? nullptr : &*found;
}

bool Resolver::checkAttributes(const syntax::Attributes &attributes,
                               ArrayRef<StringRef> allowed, StringRef what) {
  llvm::StringSet<> seen;
  for (const auto &[name, arguments] : attributes) {
    if (!llvm::is_contained(allowed, name.text))
      return error(name.at, what + " takes no @" + name.text +
                                suggest(name.text, allowed));
    if (!seen.insert(name.text).second && !name.is("diagnostic"))
      return error(name.at, "@" + name.text + " is given twice");
  }
  return true;
}

/// Leaves `number` empty if there is no such attribute.
bool Resolver::resolveNumber(const syntax::Attributes &attributes,
                             StringRef name, std::optional<uint32_t> &number) {
  const syntax::Attribute *attribute = findAttribute(attributes, name);
  if (!attribute)
    return true;
  if (attribute->arguments.size() != 1)
    return error(attribute->name.at, "@" + name + " takes one number");
  const Expression *value = requireStage(resolveValue(attribute->arguments[0]),
                                         Stage::Const, "@" + name);
  if (!value)
    return false;
  if (!value->type->isScalar() || !value->type->isInteger() ||
      !llvm::isUInt<32>(value->value->integer))
    return error(value->at,
                 "@" + name + " takes an integer that is not negative");
  number = value->value->integer;
  return true;
}

/// Empty if the field has no `@builtin` of one word.
StringRef Resolver::resolveBuiltinValue(const syntax::Variable &field) {
  const syntax::Attribute *builtin = findAttribute(field.attributes, "builtin");
  return builtin && builtin->arguments.size() == 1
             ? builtin->arguments[0].token.text
             : "";
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

bool Resolver::resolveInitializer(const syntax::Variable &declaration,
                                  const Type *&type,
                                  const Expression *&initializer) {
  if (declaration.type && !(type = resolveType(*declaration.type)))
    return false;
  if (!declaration.initializer) {
    if (!type)
      return error(declaration.name.at, "'" + declaration.name.text +
                                            "' needs a type or a first value");
    return true;
  }
  initializer = resolveValue(*declaration.initializer);
  if (type)
    initializer = convert(initializer, type);
  else if (!declaration.keyword.is("const"))
    initializer = concretize(initializer);
  return initializer && (type = initializer->type);
}

bool Resolver::resolveVar(const syntax::Variable &declaration,
                          Variable &variable) {
  ArrayRef<syntax::Expression> arguments = declaration.templateArguments;
  const Type *stored = variable.type;
  if (arguments.size() > 2)
    return error(arguments[2].token.at,
                 "'var' takes an address space and an access mode");
  if (arguments.empty() && !context.function)
    return error(variable.at, "a 'var' outside a function needs an address "
                              "space, as in 'var<private>' or 'var<storage>'");
  syntax::Expression function{syntax::Expression::Name,
                              {Token::Word, "function", variable.at}};
  const syntax::Expression &space = arguments.empty() ? function : arguments[0];
  variable.type =
      resolveView(Type::Reference, stored, space,
                  arguments.size() > 1 ? &arguments[1] : nullptr, variable.at);
  if (!variable.type)
    return false;
  if ((variable.type->space == AddressSpace::Function) !=
      bool(context.function))
    return error(space.token.at, "a 'var<" + space.token.text + ">' belongs " +
                                     (context.function ? "outside" : "in") +
                                     " a function");
  if (variable.initializer && variable.type->space > AddressSpace::Private)
    return error(variable.initializer->at,
                 "a 'var<" + space.token.text + ">' takes no first value");
  if (variable.initializer && !context.function &&
      !requireStage(variable.initializer, Stage::Override,
                    "a private variable's first value"))
    return false;

  // A host gives vyre the contents of push constants in a uniform buffer.
  if (!space.token.is("uniform") && !space.token.is("storage"))
    return checkAttributes(declaration.attributes, {}, "this variable");
  std::optional<uint32_t> group, binding;
  if (!checkAttributes(declaration.attributes, {"group", "binding", "coherent"},
                       "a buffer") ||
      !resolveNumber(declaration.attributes, "group", group) ||
      !resolveNumber(declaration.attributes, "binding", binding))
    return false;
  if (!group || !binding)
    return error(variable.at, "a buffer needs @group and @binding");
  variable.binding = {*group, *binding};
  return true;
}

bool Resolver::parseOverride(const syntax::Variable &declaration,
                             StringRef text, Variable &variable) {
  StringRef digits = text.trim();
  bool isNegative = digits.consume_front("-");
  const Type *type = variable.type;
  if (type->isBool() && (digits == "0" || digits == "1"))
    digits = digits == "1" ? "true" : "false";
  // A whole number may fit the override, and yet not an abstract integer.
  std::string literal = digits.str();
  uint64_t whole = 0;
  if (type->kind == Type::U64 && !isNegative && !digits.getAsInteger(0, whole))
    literal += "lu";
  else if (type->isFloat() && !digits.empty() &&
           llvm::all_of(digits, llvm::isDigit))
    literal += ".0";
  const Constant *value = evaluator.parseLiteral(literal);
  bool fits =
      isConvertible(value->type, type) &&
      !(isNegative && (value->type->isBool() || value->type->isUnsigned()));
  if (fits && isNegative)
    value = evaluator.evaluate(applyPrimitive<Primitive::Negate>, value->type,
                               value);
  if (fits)
    value = evaluator.convert(value, type);
  if (!evaluator.takeProblem().empty() || !fits)
    return error(variable.at, "'" + declaration.name.text + "' is given '" +
                                  text + "', which is not a value of " +
                                  type->quote());
  return (variable.initializer =
              addLiteral(value, variable.at, Stage::Override));
}

bool Resolver::resolveOverride(const syntax::Variable &declaration,
                               Variable &variable) {
  std::optional<uint32_t> id;
  if (!checkAttributes(declaration.attributes, {"id"}, "an override") ||
      !resolveNumber(declaration.attributes, "id", id))
    return false;
  auto given = options.overrides.find(variable.name.str());
  if (given == options.overrides.end() && id)
    given = options.overrides.find(std::to_string(*id));
  bool isGiven = given != options.overrides.end();
  // A default that is replaced is not evaluated.
  context.isEvaluated = !isGiven;
  if (isGiven && declaration.type
          ? !(variable.type = resolveType(*declaration.type))
          : !resolveInitializer(declaration, variable.type,
                                variable.initializer))
    return false;
  if (!variable.type->isScalar())
    return error(variable.at, "an override must be a scalar, but this is " +
                                  variable.type->quote());
  if (isGiven)
    return parseOverride(declaration, given->second, variable);
  if (!variable.initializer)
    return diagnostics.refuse(variable.at,
                              "the override '" + variable.name +
                                  "' has no default, and was given no value");
  return requireStage(variable.initializer, Stage::Override,
                      "an override's default") &&
         (variable.initializer = addLiteral(variable.initializer->value,
                                            variable.at, Stage::Override));
}

Variable *Resolver::resolveVariable(const syntax::Variable &declaration) {
  const Token &keyword = declaration.keyword;
  Variable &variable = shader.variables.emplace_back(
      Variable{declaration.name.text, declaration.name.at, nullptr});
  if (keyword.is("override"))
    return resolveOverride(declaration, variable) ? &variable : nullptr;
  if (!resolveInitializer(declaration, variable.type, variable.initializer))
    return nullptr;
  if (keyword.is("var"))
    return resolveVar(declaration, variable) ? &variable : nullptr;
  if (keyword.is("const") &&
      !(checkAttributes(declaration.attributes, {}, "a constant") &&
        requireStage(variable.initializer, Stage::Const, "a 'const'")))
    return nullptr;
  if (variable.type->kind == Type::Pointer)
    variable.origin = findOrigin(variable.initializer);
  // What a `let` names is computed on the device, even if it is a constant.
  if (keyword.is("let") && variable.initializer->value)
    variable.initializer =
        addLiteral(variable.initializer->value, variable.at, Stage::Runtime);
  return &variable;
}

bool Resolver::resolveAssertion(const syntax::Assertion &assertion) {
  const Expression *holds = requireStage(resolveCondition(assertion.condition),
                                         Stage::Const, "'const_assert'");
  if (holds && holds->value->isZero)
    return error(holds->at, "the assertion is false");
  return holds;
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

bool Resolver::checkBuiltinValue(StringRef builtin, const Type *type,
                                 Position at) {
  static constexpr StringRef known[] = {"global_invocation_id",
                                        "local_invocation_id",
                                        "num_workgroups",
                                        "workgroup_id",
                                        "global_invocation_index",
                                        "local_invocation_index",
                                        "workgroup_index",
                                        "num_subgroups",
                                        "subgroup_id",
                                        "subgroup_invocation_id",
                                        "subgroup_size"};
  if (builtin.empty())
    return error(at, "what a compute entry point takes must have a @builtin");
  if (!llvm::is_contained(known, builtin))
    return error(at, "a compute shader has no built-in value '" + builtin +
                         "'" + suggest(builtin, known));
  bool isVector = llvm::is_contained(ArrayRef(known).take_front(4), builtin);
  const Type *wanted = types.getVector(types.get(Type::U32), isVector ? 3 : 0);
  if (type != wanted)
    return error(at,
                 builtin + " is " + wanted->quote() + ", not " + type->quote());
  return true;
}

bool Resolver::resolveEntryPoint(const syntax::Function &declaration,
                                 Function &function) {
  const syntax::Attribute *size =
      findAttribute(declaration.attributes, "workgroup_size");
  if (!size || size->arguments.empty() || size->arguments.size() > 3)
    return error(function.at, "a compute entry point needs a @workgroup_size "
                              "of one to three numbers");
  for (const syntax::Expression &argument : size->arguments) {
    const Expression *extent = requireStage(resolveValue(argument),
                                            Stage::Override, "@workgroup_size");
    if (!extent)
      return false;
    int64_t number = extent->value->integer;
    if (number < 1 || number > INT32_MAX || extent->type->isBool())
      return errorAt(extent->stage, extent->at,
                     "a workgroup's extent is a positive integer");
    function.workgroupSize.push_back(number);
  }
  if (const syntax::Attribute *lanes =
          findAttribute(declaration.attributes, "subgroup_size"))
    return diagnostics.refuse(lanes->name.at,
                              "vyre takes the size of subgroups from the "
                              "target; give it as 'subgroup_size=' there");
  if (declaration.result)
    return error(declaration.result->token.at,
                 "a compute entry point returns nothing");
  return llvm::all_of(function.parameters, [&](const Variable *parameter) {
    if (parameter->type->kind != Type::Struct)
      return checkBuiltinValue(parameter->builtin, parameter->type,
                               parameter->at);
    return llvm::all_of(parameter->type->members, [&](const Member &member) {
      return checkBuiltinValue(member.builtin, member.type, parameter->at);
    });
  });
}

Function *Resolver::resolveSignature(const syntax::Function &declaration) {
  bool isEntry = findAttribute(declaration.attributes, "compute");
  if (!checkAttributes(declaration.attributes,
                       {"compute", "workgroup_size", "subgroup_size",
                        "must_use", "diagnostic"},
                       "a function"))
    return nullptr;
  Function &function = shader.functions.emplace_back(
      Function{declaration.name.text, declaration.name.at});
  for (const syntax::Variable &parameter : declaration.parameters) {
    const Type *type = resolveType(*parameter.type);
    if (!type ||
        !checkAttributes(parameter.attributes,
                         ArrayRef<StringRef>("builtin").take_front(isEntry),
                         "this parameter"))
      return nullptr;
    if (!type->isConstructible() && type->kind != Type::Pointer)
      return error(parameter.name.at, "a parameter cannot be " + type->quote() +
                                          "; pass a pointer to it");
    function.parameters.push_back(&shader.variables.emplace_back(
        Variable{.name = parameter.name.text,
                 .at = parameter.name.at,
                 .type = type,
                 .builtin = resolveBuiltinValue(parameter)}));
  }
  function.result = declaration.result ? resolveType(*declaration.result)
                                       : types.get(Type::Void);
  if (!function.result)
    return nullptr;
  if (declaration.result && !function.result->isConstructible())
    return error(declaration.result->token.at,
                 "a function cannot return " + function.result->quote());
  if (!isEntry && findAttribute(declaration.attributes, "workgroup_size"))
    return error(function.at, "a function with @workgroup_size needs @compute");
  return !isEntry || resolveEntryPoint(declaration, function) ? &function
                                                              : nullptr;
}

} // namespace vyre::wgsl
