//===- ResolveModule.cpp - The order of a module's declarations -----------===//

#include "Limits.h"
#include "Resolver.h"
#include "vyre/Dialect/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::wgsl {

static bool isEntryPoint(const syntax::Declaration &declaration,
                         StringRef stage) {
  const auto *function = std::get_if<syntax::Function>(&declaration);
  return function && findAttribute(function->attributes, stage);
}

static bool isGraphicsEntryPoint(const syntax::Declaration &declaration) {
  return llvm::any_of(
      std::array{"vertex", "fragment", "task", "mesh"},
      [&](StringRef stage) { return isEntryPoint(declaration, stage); });
}

bool Resolver::enableExtensions(ArrayRef<Token> names) {
  static constexpr StringRef known[] = {"f16",
                                        "subgroups",
                                        "subgroup_size_control",
                                        "clip_distances",
                                        "dual_source_blending",
                                        "primitive_index"};
  for (const Token &name : names) {
    if (!llvm::is_contained(known, name.text))
      return error(name.at, "vyre has no extension '" + name.text + "'" +
                                suggest(name.text, known));
    hasF16 |= name.is("f16");
  }
  return true;
}

bool Resolver::declareGlobals(const syntax::Module &module) {
  for (const syntax::Declaration &declaration : module.declarations) {
    Token name = std::visit(
        [](const auto &form) {
          if constexpr (requires { form.name; })
            return form.name;
          else
            return Token();
        },
        declaration);
    Global &global = globals.emplace_back(Global{&declaration, name});
    if (name.text.empty())
      continue;
    if (auto [other, isNew] = globalsByName.try_emplace(name.text, &global);
        !isNew) {
      error(name.at, "'" + name.text + "' is declared twice");
      return diagnostics.note(other->second->name.at, "it is also here");
    }
  }
  return true;
}

bool Resolver::checkOverrideNames() {
  SmallVector<StringRef> names;
  llvm::StringSet<> ids;
  for (const Global &global : globals) {
    const auto *variable = std::get_if<syntax::Variable>(global.syntax);
    if (!variable || !variable->keyword.is("override"))
      continue;
    names.push_back(global.name.text);
    std::optional<uint32_t> id;
    if (!resolveNumber(variable->attributes, "id", id))
      return false;
    if (id && !ids.insert(std::to_string(*id)).second)
      return error(global.name.at,
                   "two overrides have @id(" + Twine(*id) + ")");
  }
  for (const auto &[name, value] : options.overrides)
    if (!llvm::is_contained(names, name) && !ids.contains(name))
      return error({}, "the shader has no override '" + name + "'" +
                           suggest(name, names));
  return true;
}

/// Keeps a refusal with `global`, for the entry points that reach it.
bool Resolver::defer(Global &global, llvm::function_ref<bool()> work) {
  llvm::SaveAndRestore fresh(context, Context());
  if (work())
    return true;
  if (!diagnostics.fault || !diagnostics.fault->isRefusal)
    return false;
  global.refusal = std::exchange(diagnostics.fault, std::nullopt);
  return true;
}

bool Resolver::resolveGlobal(Global &global, Position use) {
  if (global.progress == Progress::Started)
    return error(use, "'" + global.name.text + "' depends on itself");
  if (global.progress == Progress::Done)
    return true;
  global.progress = Progress::Started;
  bool isResolved = defer(global, [&]() -> bool {
    if (const auto *form = std::get_if<syntax::Variable>(global.syntax))
      return (global.variable = resolveVariable(*form));
    if (const auto *form = std::get_if<syntax::Function>(global.syntax))
      return (global.function = resolveSignature(*form));
    if (const auto *form = std::get_if<syntax::Struct>(global.syntax))
      return (global.type = resolveStruct(*form));
    if (const auto *form = std::get_if<syntax::Alias>(global.syntax))
      return (global.type = resolveType(form->type));
    return resolveAssertion(std::get<syntax::Assertion>(*global.syntax));
  });
  global.progress = Progress::Done;
  return isResolved;
}

/// Resolves a global for a use of it, which shares any refusal.
bool Resolver::require(Global &global, Position use) {
  if (isGraphicsEntryPoint(*global.syntax) ||
      isEntryPoint(*global.syntax, "compute"))
    return error(use, "'" + global.name.text +
                          "' is an entry point, so the shader cannot use it");
  if (!resolveGlobal(global, use))
    return false;
  // A function whose body is refused may still be called.
  if (!global.refusal || global.function)
    return true;
  const Fault &cause = *global.refusal;
  diagnostics.refuse(use, cause.error.text);
  return diagnostics.note(
      (cause.notes.empty() ? cause.error : cause.notes[0]).at,
      "it is declared here");
}

/// Gives a function the globals and the refusals of those that it calls.
bool Resolver::gatherCalls(Global &global, unsigned depth) {
  if (global.gathering == Progress::Done)
    return true;
  global.gathering = Progress::Started;
  for (auto [callee, at] : global.callees) {
    if (callee->gathering == Progress::Started)
      return error(at, "this call makes '" + callee->name.text +
                           "' recursive, which WGSL does not allow");
    if (depth == maxCallDepth)
      return error(at, "calls may nest at most " + Twine(depth) + " deep");
    if (!gatherCalls(*callee, depth + 1))
      return false;
    numGlobalUses += callee->function->globals.size();
    if (numGlobalUses > maxGlobalUses)
      return error(
          at,
          "the shader's functions use more than " + Twine(maxGlobalUses) +
              " of the module's variables in all, with those of their callees");
    global.function->globals.insert_range(callee->function->globals);
    if (!global.refusal)
      global.refusal = callee->refusal;
  }
  global.gathering = Progress::Done;
  return true;
}

bool Resolver::checkBindings(const Function &entry) {
  std::map<std::pair<uint32_t, uint32_t>, const Variable *> taken;
  for (const Variable *buffer : entry.globals) {
    if (!buffer->binding)
      continue;
    if (auto [other, isNew] = taken.emplace(*buffer->binding, buffer); !isNew) {
      error(buffer->at, "'" + entry.name + "' uses both this and '" +
                            other->second->name +
                            "', which have the same @group and @binding");
      return diagnostics.note(other->second->at, "that is declared here");
    }
  }
  return true;
}

bool Resolver::chooseEntries() {
  SmallVector<StringRef> names;
  for (const Global &global : globals) {
    if (!isEntryPoint(*global.syntax, "compute"))
      continue;
    names.push_back(global.name.text);
    if (!options.entry.empty() && options.entry != global.name.text)
      continue;
    if ((diagnostics.fault = global.refusal))
      return false;
    if (!checkBindings(*global.function))
      return false;
    shader.entries.push_back(global.function);
  }
  if (names.empty())
    return error({}, "the shader has no @compute entry point");
  if (shader.entries.empty())
    return error({}, "the shader has no compute entry point '" + options.entry +
                         "'; it has " + llvm::join(names, ", "));
  return true;
}

bool Resolver::resolve(const syntax::Module &module) {
  if (!enableExtensions(module.extensions) || !declareGlobals(module) ||
      !checkOverrideNames())
    return false;
  for (Global &global : globals) {
    if (isGraphicsEntryPoint(*global.syntax))
      continue;
    if (!resolveGlobal(global, global.name.at) ||
        (global.function &&
         !defer(global, [&] { return resolveBody(global); })))
      return false;
  }
  return llvm::all_of(globals,
                      [&](Global &global) { return gatherCalls(global, 0); }) &&
         chooseEntries();
}

} // namespace vyre::wgsl
