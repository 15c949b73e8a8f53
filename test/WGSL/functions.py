# REQUIRES: wgpu, whole-library
# RUN: %python %s
"""Each built-in function gives wgpu's result, on the device and as a constant."""
import math
import random
import re

from harness import expect, pack, unpack
from webgpu import run_in_vyre, run_in_wgpu

ROUNDS = 2
choose = random.Random(22)

# In a call, `f`, `u` and `i` stand for scalars. `p` is a positive float, `n` one between -1 and 1,
# and `c` a count of bits. A digit after one makes it a vector.
FLOATS = """
abs(f) acos(n) acosh(1+p) asin(n) asinh(f) atan(f) atan2(f,f) atanh(n) ceil(f) clamp(f,-p,p) cos(f)
cosh(f) degrees(f) exp(f) exp2(f) floor(f) fma(f,f,f) fract(f) frexp(f).fract inverseSqrt(p)
ldexp(f,i32(c)-20) log(p) log2(p) max(f,f) min(f,f) mix(f,f,n) modf(f).fract modf(f).whole pow(p,f)
quantizeToF16(f) radians(f) round(f) round(floor(f)+0.5) saturate(f) sign(f) sin(f) sinh(f)
smoothstep(-p,p,f) sqrt(p) step(f,f) tan(n) tanh(f) trunc(f) f%p f/p length(f) distance(f,f)
cross(f3,f3).x cross(f3,f3).y cross(f3,f3).z distance(f4,f4) dot(f2,f2) faceForward(f3,f3,f3).y
length(f3) mix(f3,f3,n).z normalize(f4).w reflect(f2,f2).y refract(n3,n3,p).x frexp(f2).fract.y
determinant(mat2x2(f2,f2)) determinant(mat3x3(f3,f3,f3)) determinant(mat4x4(n4,n4,n4,n4))
transpose(mat2x3(f3,f3))[2].y (mat2x3(f3,f3)*mat3x2(f2,f2,f2))[1].z (f3*mat2x3(f3,f3)).y
(mat2x2(f,f,f,f)*f-mat2x2(f2,f2))[1].x select(f2,f2,f2<f2).y atan2(f2,f2).y f32(u) f32(i)
unpack4x8snorm(u).w unpack4x8unorm(u).y unpack2x16snorm(u).y unpack2x16unorm(u).x
unpack2x16float(u&0xbfffbfff).y unpack2x16float(u&0x83ff).x
""".split()
INTEGERS = """
abs(i) abs(u) clamp(i,-99,99) clamp(u,9,99) countLeadingZeros(u>>c%32) countOneBits(i)
countTrailingZeros(u&~255u) dot(i3,i3) dot4I8Packed(u,u) dot4U8Packed(u,u) extractBits(i,c/2,c/3)
extractBits(u2,c/2,c/3).y firstLeadingBit(i>>c%32) firstLeadingBit(u>>c%32) firstTrailingBit(i&~7)
frexp(f).exp frexp(f4).exp.z insertBits(i,i,c/2,c/3) insertBits(u3,u3,c/2,c/3).z max(i,i) min(u,u)
reverseBits(i) reverseBits(u2).y sign(i) all(u2<u2) any(i4<i4) i/(i>>20|1) i%(i>>20|1) u/(c+1)
pack4x8snorm(f4) pack4x8unorm(n4) pack2x16snorm(n2) pack2x16unorm(f2) pack2x16float(f2)
pack2x16float(n2*1e-5) pack4xI8(i4) pack4xU8(u4) pack4xI8Clamp(i4/9999999) pack4xU8Clamp(u4/9999999)
unpack4xI8(u).z unpack4xU8(u).w i32(f) u32(p) i32(f*1e9) u32(f*1e9) bitcast<u32>(f) bool(f)
""".split()


def draw(letter):
    """A type, and a value of it."""
    if letter in "uic":
        bits = choose.choice([0, 2**32 - 1, *[choose.getrandbits(32)] * 4])
        return {"u": ("u32", bits), "c": ("u32", bits % 40),
                "i": ("i32", bits - 2**32 * (bits >= 2**31))}[letter]
    low, high = {"f": (-4, 4), "p": (0.1, 4), "n": (-0.95, 0.95)}[letter]
    return "f32", unpack("f32", pack("f32", [choose.uniform(low, high)]))[0]


def compute(calls, type):
    """The results from wgpu, from vyre's kernel, and from vyre's constants."""
    words, at_run_time, constants = [], [], []
    for call in calls:
        pieces = re.split(r"(?<![\w.])([fuipnc])([234]?)(?!\w)", call)
        texts = [pieces[0], pieces[0]]
        for letter, count, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
            lanes = [draw(letter) for _ in range(int(count or 1))]
            loads = [f"bitcast<{own}>(words[{len(words) + number}])"
                     for number, (own, _) in enumerate(lanes)]
            literals = [f"{own}({value!r})" for own, value in lanes]
            words += [pack("f32" if own == "f32" else "i32", [value]) for own, value in lanes]
            for side, parts in enumerate([loads, literals]):
                texts[side] += (f"vec{count}({', '.join(parts)})" if count else parts[0]) + rest
        at_run_time.append(texts[0])
        constants.append(texts[1])

    def write(expressions):
        return f"""@group(0) @binding(0) var<storage> words: array<u32>;
            @group(0) @binding(1) var<storage, read_write> out: array<{type}>;
            @compute @workgroup_size(1) fn main() {{ _ = words[0];""" + "".join(
                f"\n{{ {keyword} x = {text}; out[{number}] = {type}(x); }}"
                for number, (keyword, text) in enumerate(expressions)) + "}"

    buffers = {"words": b"".join(words), "out": bytes(4 * len(calls))}
    kernel = write(("let", text) for text in at_run_time)
    return constants, [unpack(type, results["out"]) for results in (
        run_in_wgpu(kernel, buffers), run_in_vyre(kernel, buffers, ["out"]),
        run_in_vyre(write(("const", text) for text in constants), buffers, ["out"]))]


for _ in range(ROUNDS):
    texts, (wanted, *ours) = compute(INTEGERS * 2, "i32")
    for label, got in zip(["kernel", "constant"], ours):
        expect(label, got, wanted, texts.__getitem__)

    # Vulkan allows a driver's own functions an error of about this much.
    texts, (wanted, *ours) = compute(FLOATS * 2, "f32")
    for label, got in zip(["kernel", "constant"], ours):
        close = [right if math.isclose(value, right, rel_tol=1e-3, abs_tol=1e-3) else value
                 for value, right in zip(got, wanted)]
        expect(label, close, wanted, texts.__getitem__)
