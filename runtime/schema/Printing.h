//===- Printing.h - Formats what a kernel prints ----------------*- C++ -*-===//
//
// The subset of C's printf that kernels have. The compiler checks formats with
// this, and the runtime and the interpreter print with it.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_PRINTING_H
#define VYRE_RUNTIME_SCHEMA_PRINTING_H

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace vyre::format {

/// An integer or a float that a kernel prints.
struct Number {
  /// From 1 to 64.
  uint32_t width;
  /// The bits after a float's exponent, or 0 for an integer.
  uint32_t fractionBits;
  /// Zero-extended.
  uint64_t bits = 0;

  /// An `i1` is 0 or 1.
  int64_t toSigned() const {
    return width == 1 ? bits : int64_t(bits << (64 - width)) >> (64 - width);
  }

  /// Exact for any IEEE format that is no wider than a double.
  double toDouble() const {
    uint64_t unit = uint64_t(1) << fractionBits, fraction = bits & (unit - 1);
    int top = (1 << (width - 1 - fractionBits)) - 1;
    int exponent = int(bits >> fractionBits) & top;
    double magnitude =
        exponent == top
            ? (fraction ? NAN : INFINITY)
            : std::ldexp(double(exponent ? unit + fraction : fraction),
                         (exponent ? exponent : 1) - top / 2 -
                             int(fractionBits));
    return std::copysign(magnitude, bits >> (width - 1) ? -1.0 : 1.0);
  }
};

/// One `%` and what follows it, up to the letter that ends it.
class Conversion {
public:
  /// Takes the conversion from the front of `format`.
  explicit Conversion(std::string_view &format) {
    std::string_view whole = format;
    auto take = [&](std::string_view allowed) {
      std::string_view taken =
          format.substr(0, format.find_first_not_of(allowed));
      format.remove_prefix(taken.size());
      return taken;
    };
    constexpr std::string_view digits = "0123456789";
    format.remove_prefix(1);
    flags = take("-+ #0");
    width = take(digits);
    hasPrecision = format.starts_with('.');
    format.remove_prefix(hasPrecision);
    precision = take(digits);
    length = take("hljztL");
    letter = format.empty() ? '\0' : format.front();
    format.remove_prefix(!format.empty());
    spelling = whole.substr(0, whole.size() - format.size());
  }

  std::string_view getSpelling() const { return spelling; }

  /// Says why this cannot print `number`, or gives nothing.
  std::string_view findProblem(const Number *number) const {
    if (!isOneOf("diuoxXc") && !takesFloat())
      return "is not a conversion of a number or a character";
    if (width.size() > maxDigits || precision.size() > maxDigits)
      return "has a width or a precision above 999";
    if (!number)
      return "has no value";
    if (takesFloat() != bool(number->fractionBits))
      return takesFloat() ? "needs a float" : "needs an integer";
    return {};
  }

  /// There must be no problem.
  void print(Number number, std::string &output) const {
    // C's printf is given only parts that were checked, and none that it leaves
    // undefined for this letter.
    std::string checked = "%";
    for (char flag : flags)
      if (letter == 'c' ? flag == '-' : flag != '#' || !isOneOf("diu"))
        checked += flag;
    checked += width;
    if (hasPrecision && letter != 'c')
      (checked += '.') += precision;
    auto append = [&](std::string_view size, auto value) {
      (checked += size) += letter;
      // Enough for the greatest precision after the greatest double.
      char text[1400];
      int count = std::snprintf(text, sizeof(text), checked.c_str(), value);
      output.append(text, count > 0 ? count : 0);
    };
    if (takesFloat())
      return append("", number.toDouble());
    if (letter == 'c')
      return append("", int(uint8_t(number.bits)));
    if (uint32_t most = length == "hh"  ? 8
                        : length == "h" ? 16
                                        : 64;
        number.width > most)
      number = {most, 0, number.bits & ((1u << most) - 1)};
    if (isOneOf("di"))
      return append("ll", static_cast<long long>(number.toSigned()));
    append("ll", static_cast<unsigned long long>(number.bits));
  }

private:
  static constexpr size_t maxDigits = 3;

  bool isOneOf(std::string_view letters) const {
    return letters.find(letter) != std::string_view::npos;
  }
  bool takesFloat() const { return isOneOf("aAeEfFgG"); }

  std::string_view spelling, flags, width, precision, length;
  bool hasPrecision;
  char letter;
};

/// Appends `format` to `output`, with `numbers` in place of its conversions.
/// Gives what is wrong with the format, which depends on no number's bits, or
/// else nothing.
inline std::string printFormatted(std::string_view format,
                                  std::span<const Number> numbers,
                                  std::string &output) {
  for (size_t next = 0;;) {
    std::string_view text = format.substr(0, format.find('%'));
    output += text;
    format.remove_prefix(text.size());
    if (format.empty())
      return {};
    Conversion conversion(format);
    if (conversion.getSpelling() == "%%") {
      output += '%';
      continue;
    }
    const Number *number = next < numbers.size() ? &numbers[next++] : nullptr;
    if (std::string_view problem = conversion.findProblem(number);
        !problem.empty())
      return "'" + std::string(conversion.getSpelling()) + "' " +
             std::string(problem);
    conversion.print(*number, output);
  }
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_PRINTING_H
