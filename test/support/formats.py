"""The float types, with rounding in exact arithmetic."""
import math
from fractions import Fraction


class Format:
    def __init__(self, name, width, mantissa):
        self.name, self.width, self.mantissa = name, width, mantissa
        self.integer = f"i{width}"
        self.bias = 2 ** (width - mantissa - 2) - 1
        self.sign = 1 << (width - 1)
        self.infinity = (2 * self.bias + 1) << mantissa
        self.nan = self.infinity | 1 << (mantissa - 1)
        self.least_normal = 2.0 ** (1 - self.bias)
        self.largest = self.to_float(self.infinity - 1)

    def __str__(self):
        return self.name

    def to_float(self, bits):
        field, fraction = divmod(bits & ~self.sign, 1 << self.mantissa)
        if bits & ~self.sign >= self.infinity:
            magnitude = math.nan if fraction else math.inf
        else:
            magnitude = math.ldexp(fraction + (bool(field) << self.mantissa),
                                   max(field, 1) - self.bias - self.mantissa)
        return -magnitude if bits & self.sign else magnitude

    def to_bits(self, number, rounding=round):
        """`rounding` takes a magnitude in ULP to an integer. By default, ties go to even."""
        if isinstance(number, float) and (number == 0 or not math.isfinite(number)):
            magnitude = 0 if number == 0 else self.infinity if math.isinf(number) else self.nan
            return magnitude | self.sign * (math.copysign(1, number) < 0)
        exact = abs(Fraction(number))
        exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
        exponent = max(exponent - (exact < Fraction(2) ** exponent), 1 - self.bias)
        bits = rounding(exact * Fraction(2) ** (self.mantissa - exponent))
        bits += bool(exact) * (exponent + self.bias - 1) << self.mantissa
        return min(bits, self.infinity - (rounding is math.floor)) | self.sign * (number < 0)

    def round(self, number):
        return self.to_float(self.to_bits(number))

    def is_nan(self, bits):
        return bits & ~self.sign > self.infinity

    def is_subnormal(self, bits):
        return 0 < bits & ~self.sign < 1 << self.mantissa

    def get_ulp(self, number):
        return 2.0 ** (max(math.frexp(number)[1] - 1, 1 - self.bias) - self.mantissa)


F16, BF16 = Format("f16", 16, 10), Format("bf16", 16, 7)
F32, F64 = Format("f32", 32, 23), Format("f64", 64, 52)
FORMATS = {format.name: format for format in (F16, BF16, F32, F64)}


def as_integer(type):
    """The integer type that has a type's bits."""
    return "i" + type.lstrip("iubf")
