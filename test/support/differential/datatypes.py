"""The types of a kernel, and numbers that devices are likely to disagree about."""
import math
from dataclasses import dataclass

from formats import FORMATS


@dataclass(frozen=True)
class Type:
    text: str
    # A vector's lanes, or a struct's fields.
    parts: tuple = ()

    def __str__(self):
        return self.text

    @property
    def is_vector(self):
        return self.text.startswith("vector")

    @property
    def width(self):
        return int(self.text.lstrip("ibf"))

    @property
    def is_float(self):
        return self.text in FORMATS

    @property
    def leaves(self):
        return [leaf for part in self.parts for leaf in part.leaves] or [self]

    @property
    def alignment(self):
        if self.is_vector:
            return self.parts[0].size * (2 if len(self.parts) == 2 else 4)
        return max(part.alignment for part in self.parts) if self.parts else self.size

    @property
    def size(self):
        end = 0 if self.parts else -(-self.width // 8)
        for part in self.parts:
            end += -end % part.alignment + part.size
        return end + -end % self.alignment if self.parts else end

    def with_scalar(self, scalar):
        return vector(len(self.parts), scalar) if self.parts else scalar


I1, I8, I16, I32, I64 = INTEGERS = [Type(f"i{width}") for width in (1, 8, 16, 32, 64)]
F16, BF16, F32, F64 = FLOATS = [Type(name) for name in FORMATS]
# None is subnormal in any type, since that may be flushed.
MAGNITUDES = [0.0, 0.5, 1, 1.5, 127.9, 128, 255.5, 256, 32768, 65535, 2**31 - 128, 2**31, 2**32,
              2**63, 2**64, 1e-30, 3e38, math.inf]


def vector(count, scalar):
    return Type(f"vector<{count}x{scalar}>", (scalar,) * count)


def choose_integer(rng):
    return rng.choices(INTEGERS, [1, 3, 3, 4, 3])[0]


def choose_scalar(rng):
    return rng.choice(FLOATS) if rng.random() < 0.15 else choose_integer(rng)


def choose_type(rng, composite=0.3):
    if rng.random() >= composite:
        return choose_scalar(rng)
    if rng.random() < 0.5:
        return vector(rng.randint(2, 4), choose_scalar(rng))
    fields = tuple(choose_type(rng, composite / 2) for _ in range(rng.randint(1, 3)))
    return Type(f"!vyre.struct<{', '.join(f'f{n}: {type}' for n, type in enumerate(fields))}>",
                fields)


def choose_bits(rng, scalar):
    if format := FORMATS.get(scalar.text):
        # One NaN, since a payload may change.
        return format.nan if rng.random() < 0.03 else format.to_bits(
            rng.choice([1, -1]) * rng.choice(MAGNITUDES))
    width = scalar.width
    power = 1 << rng.randrange(width)
    edges = [0, 0, 1, -1, -1, 1 << (width - 1), (1 << (width - 1)) - 1, width, power, power - 1,
             -power, rng.randrange(9), rng.randrange(70)]
    return (rng.choice(edges) if rng.random() < 0.6 else rng.getrandbits(width)) % (1 << width)


def choose_literal(rng, type, count):
    """That many elements, as vyre-run takes them."""
    return ",".join(str(bits) if bits < 2 and not leaf.is_float else hex(bits) for leaf, bits in
                    ((leaf, choose_bits(rng, leaf)) for leaf in type.leaves * count))
