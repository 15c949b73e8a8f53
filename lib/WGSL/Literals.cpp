//===- Literals.cpp - The values of literals ------------------------------===//

#include "Evaluator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

namespace vyre::wgsl {

/// Takes the suffix off a number. An `f` may be a hexadecimal digit instead.
static std::optional<Type::Kind> takeSuffix(StringRef &text, bool mayEndInF) {
  constexpr std::pair<llvm::StringLiteral, Type::Kind> suffixes[] = {
      {"li", Type::I64}, {"lu", Type::U64}, {"lf", Type::F64}, {"i", Type::I32},
      {"u", Type::U32},  {"f", Type::F32},  {"h", Type::F16}};
  for (auto [suffix, kind] : suffixes)
    if ((kind < Type::AbstractFloat || mayEndInF) && text.consume_back(suffix))
      return kind;
  return std::nullopt;
}

Term Evaluator::parseInteger(StringRef text, StringRef digits,
                             const Type *type) {
  bool isHex = digits.consume_front_insensitive("0x");
  if (digits.empty() ||
      !llvm::all_of(digits, isHex ? llvm::isHexDigit : llvm::isDigit))
    return complain(type, "'" + text + "' is not a number");
  uint64_t value = 0;
  bool fitsAny = !digits.getAsInteger(isHex ? 16 : 10, value);
  if (fitsAny && llvm::isUIntN(type->getWidth() - !type->isUnsigned(), value))
    return getInteger(type, value);
  StringRef advice = !fitsAny                  ? ""
                     : type->kind != Type::I32 ? "; a u64 ends in 'lu'"
                     : llvm::isUInt<32>(value) ? "; a u32 ends in 'u'"
                                               : "; an i64 ends in 'li'";
  return complain(type, text + " does not fit in " + type->quote() + advice);
}

Term Evaluator::parseFloat(StringRef text, std::string digits,
                           const Type *type) {
  StringRef spelling = digits;
  bool hasExponent = spelling.contains_insensitive('p');
  bool isHex = spelling.starts_with_insensitive("0x");
  bool isWhole = (isHex && !hasExponent) ||
                 spelling.find_last_of(".0123456789") + 1 == spelling.size();
  if (isHex && !hasExponent)
    digits += "p0";
  llvm::APFloat value(getSemantics(type));
  if (llvm::errorToBool(
          value.convertFromString(digits, llvm::APFloat::rmNearestTiesToEven)
              .takeError()) ||
      !isWhole)
    return complain(type, "'" + text + "' is not a number");
  if (!value.isFinite())
    return complain(type, text + " does not fit in " + type->quote());
  return getFloat(type, value.convertToDouble());
}

const Constant *Evaluator::parseLiteral(StringRef text) {
  // LLVM takes quadratic time and much stack over a float's digits.
  constexpr size_t longest = 2048;
  if (text == "true" || text == "false")
    return toConstant(getInteger(types.get(Type::Bool), text == "true"));
  if (text.empty() || (!llvm::isDigit(text.front()) && text.front() != '.'))
    return toConstant(
        complain(types.get(Type::I32), "'" + text + "' is not a number"));
  StringRef digits = text;
  bool isHex = text.starts_with_insensitive("0x");
  bool hasExponent = text.contains_insensitive(isHex ? 'p' : 'e');
  bool isReal = hasExponent || text.contains('.');
  const Type *type = types.get(
      takeSuffix(digits, !isHex || hasExponent)
          .value_or(isReal ? Type::AbstractFloat : Type::AbstractInt));
  if (text.size() > longest)
    return toConstant(complain(type, "a number may have at most " +
                                         Twine(longest) + " characters"));
  if (!isReal && digits.size() > 1 && digits[0] == '0' &&
      llvm::isDigit(digits[1]))
    return toConstant(
        complain(type, "'" + text + "' starts with 0, and WGSL has no octal"));
  return toConstant(type->isFloat() ? parseFloat(text, digits.str(), type)
                                    : parseInteger(text, digits, type));
}

} // namespace vyre::wgsl
