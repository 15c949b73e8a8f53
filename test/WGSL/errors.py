# RUN: python3 %s
"""Each wrong shader is refused at the place marked `§`, with the cause."""
import subprocess
import sys

ENTRY = "@compute @workgroup_size(1) fn main() {{ {} }}"

# Statements, which may use these.
PRELUDE = """struct Pair { first: u32, second: f32 }
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<uniform> pair: Pair;
var<workgroup> total: atomic<u32>;
var<private> n: u32;
fn twice(x: u32) -> u32 { return 2 * x; }
@must_use fn wanted() -> u32 { return 1; }
"""
STATEMENTS = {
    "let x = 1 §$ 2;": "WGSL has no use for '$'",
    "let x =§\u00a01;": "WGSL has no use for the character U+00A0",
    "§/* /* */": "this comment has no end",
    "let x = 1§\nlet y = 2;": "expected ';'",
    "let x = (1 + §);": "expected an expression, but found ')'",
    "let §loop = 1;": "expected a name, but found 'loop'",
    "n §+ 1;": "expected an assignment or a call",
    "let x = §012;": "WGSL has no octal",
    "let x = §1.5u;": "'1.5u' is not a number",
    "let x = §1e;": "'1e' is not a number",
    "let x = §0x;": "'0x' is not a number",
    "let x = §4294967296u;": "4294967296u does not fit in 'u32'; a u64 ends in 'lu'",
    "let x = §1e39f;": "1e39f does not fit in 'f32'",
    "let x = §3000000000;": "3000000000 does not fit in 'i32'",
    "let x: u32 = §-1;": "-1 does not fit in 'u32'",
    "let x = §1.0h;": "f16 needs 'enable f16;'",
    "let x: f32 = §n;": "expected 'f32', but this is 'u32'; convert it with f32(...)",
    "let x = n §+ 1i;": "there is no '+' for 'u32' and 'i32'",
    "let x = vec2f() §* mat2x3f();": "there is no '*' for 'vec2<f32>' and 'mat2x3<f32>'",
    "let x = §-n;": "there is no '-' for 'u32'",
    "let x = n << §32;": "'u32' cannot be shifted by 32 bits",
    "let x = 1i << §31;": "the result does not fit in 'i32'",
    "let x = 1 §/ 0;": "divides by zero",
    "let x = 9223372036854775807 §+ 1;": "does not fit in 64 bits",
    "let x = §sqrt(-1.0);": "the result is not a number",
    "let x = §inptu[0];": "there is no name 'inptu'; did you mean 'input'?",
    "let x = §lenght(1.0);": "there is no function 'lenght'; did you mean 'length'?",
    "var x: §vec3F;": "there is no type 'vec3F'; did you mean 'vec3f'?",
    "let x = pair.§secnd;": "'Pair' has no member 'secnd'; did you mean 'second'?",
    "let x = vec2f().§xz;": "'vec2<f32>' has no lanes 'xz'",
    "let x = vec4f()[§4];": "the index 4 is outside 'vec4<f32>'",
    "let x = input[§1.0];": "an index is 'i32' or 'u32'",
    "let x = n§[0];": "'u32' cannot be indexed",
    "let x = §input;": "'array<u32>' cannot be read whole",
    "let x = §total;": "an atomic is read with atomicLoad",
    "let x = §max(n, 1i);": "'max' cannot take (u32, i32)",
    "§atomicAdd(&n, 1);": "'atomicAdd' cannot take (ptr<private, u32>, abstract-int)",
    "let x = §twice();": "'twice' takes 1 arguments, but is given 0",
    "let x = twice(§1.5);": "expected 'u32', but this is 'abstract-float'",
    "let x = §vec3f(1, 2);": "'vec3<f32>' cannot be made of (abstract-int, abstract-int)",
    "let x = array(1u, §2i);": "this is 'i32', but the earlier arguments are 'u32'",
    "let x = §bitcast<u64>(n);": "'bitcast' cannot make 'u64' of 'u32'",
    "let x = §workgroupBarrier();": "this call gives no value",
    "§wanted();": "the result of 'wanted' must be used",
    "§main();": "'main' is an entry point",
    "var v = vec2f(); let p = §&v.x;": "a vector's lane has no address",
    "let p = §*n;": "'*' needs a pointer, but this is 'u32'",
    "§input[0] = 1;": "declare it as 'var<storage, read_write>'",
    "§pair.first = 1;": "a uniform buffer cannot be written",
    "let x = 1; §x = 2;": "only a 'var' can be assigned",
    "var v = vec2f(); §v.yx = v;": "several lanes cannot be assigned at once",
    "var x = 1.0; x §+= vec2f();": "this gives 'vec2<f32>', but the variable is 'f32'",
    "var x = 1.0; x§++;": "there is no '++' for 'f32'",
    "let x = 1; let §x = 2;": "'x' is declared twice",
    "const x = §n;": "a 'const' needs a value made of constants",
    "const_assert 1 §> 2;": "the assertion is false",
    "var<§private> x: u32;": "a 'var<private>' belongs outside a function",
    "if §n { }": "expected 'bool', but this is 'u32'",
    "§break;": "'break' belongs in a loop or a switch",
    "switch n { default { §continue; } }": "'continue' belongs in a loop",
    "switch §n { case 1 { } }": "this switch has no 'default'",
    "switch n { case 1, §1u { } default { } }": "already has the case 1",
    "loop { continuing { §break; } }": "only by 'break if'",
    "loop { continuing { §return; } }": "a continuing block cannot return",
    "loop { if n > 1 { continue; } let x = n; continuing { n = §x; } }":
        "a 'continue' may skip the declaration of 'x'",
    "§return 1;": "'main' returns nothing",
    "@§bogus let x = 1;": "a statement takes no @bogus",
    "let x = §min;": "'min' is not a value",
    "loop { " + "".join(f"let x{i} = n; if n > 0 {{ {'§' * (i == 255)}continue; }} "
                        for i in range(300)) + "}": "is under more than 256 branches",
    "§discard;": "only a fragment shader can discard",
    "let x = §dpdx(1.0);": "vyre has no textures, samplers or derivatives",
    "let x = " + "(" * 512 + "§" + "(" * 9999: "an expression may nest at most 512 deep",
    "let x = n" + " + n" * 511 + " §+ n" + " + n" * 9999: "may nest at most 512 deep",
    "{" * 126 + "§" + "{" * 9999: "blocks may nest at most 127 deep",
    "let x = §array<u32, 100000>();": "takes 400000 bytes; the limit is 65536",
}

# Declarations, which an entry point follows.
DECLARATIONS = {
    "const a = 1;\n§#include <x>\n": "WGSL has no preprocessor",
    "enable §f61;": "vyre has no extension 'f61'",
    "const a = 1; §let x = 1;": "use 'const' here",
    "const a = b; const b = §a;": "'a' depends on itself",
    "struct S { next: §S }": "'S' depends on itself",
    "fn f() { g(); } fn g() { §f(); }": "makes 'f' recursive",
    "fn f() -> u32 { if true { return 1; } §}": "'f' may reach its end without returning 'u32'",
    "fn f() -> u32 { return 1; } const x = §f();": "only from another function",
    "const x = 1; fn §x() { }": "'x' is declared twice",
    "var §x: u32;": "needs an address space",
    "var<§storag> x: u32;": "did you mean 'storage'?",
    "var<storage> §x: u32;": "a buffer needs @group and @binding",
    "@group(0) @§bindng(0) var<storage> x: u32;": "did you mean 'binding'?",
    "@group(0) @binding(0) var<storage> §x: bool;": "a buffer cannot hold a bool",
    "@group(0) @binding(0) var<uniform> §x: array<u32>;": "only 'storage' can hold a run-time",
    "@group(0) @binding(0) var<storage> §x: atomic<u32>;": "can hold an atomic",
    "var<workgroup> x = §1;": "takes no first value",
    "struct S { §a: array<u32>, b: u32 }": "can only be the last member",
    "struct S { @align(2) §a: u32 }": "@align must be a power of two of at least 4",
    "struct S { @size(8) §a: vec3f }": "@size must be at least 12 for 'vec3<f32>'",
    "alias A = array<u32, §0>;": "an array's length is a positive",
    "alias A = §array<vec4f, 1000000000>;": "takes 16000000000 bytes",
    "alias A = §mat2x2<u32>;": "'mat2x2' cannot hold 'u32'",
    "alias A = §vec3;": "'vec3' takes a type",
    "override §x = vec2f();": "an override must be a scalar",
    "override x: u32; @compute @workgroup_size(§x) fn f() { }": "was given no value",
    "override x = 33u; @compute @workgroup_size(1) fn f() { _ = 1u << §x; }": "shifted by 33",
    "const infinity = §bitcast<f32>(0x7f800000u);": "the result is infinite",
    "@group(0) @binding(1) var<storage> a: u32; @group(0) @binding(1) var<uniform> §b: u32;\n"
    "@compute @workgroup_size(1) fn f() { _ = a + b; }": "have the same @group and @binding",
    "struct S { a: atomic<f32>, b: u32 } var<workgroup> s: S;\n"
    "@compute @workgroup_size(1) fn f() { _ = atomicLoad(&§s.a); }": "to hold only f32",
    "enable f16; struct S { a: atomic<u32>, b: f16 } var<workgroup> s: S;\n"
    "@compute @workgroup_size(1) fn f() { _ = atomicLoad(&§s.a); }": "to hold no f16",
    "struct S { a: atomic<u64>, b: u32 } var<workgroup> s: S;\n"
    "@compute @workgroup_size(1) fn f() { _ = atomicLoad(&§s.a); }": "a variable of its own",
    "@compute fn §f() { }": "needs a @workgroup_size",
    "@compute @workgroup_size(1) fn f(§x: u32) { }": "must have a @builtin",
    "@compute @workgroup_size(1) fn f(@builtin(workgroup_id) §x: u32) { }":
        "workgroup_id is 'vec3<u32>', not 'u32'",
    "@group(0) @binding(0) var t: texture_2d<f32>;\n@compute @workgroup_size(1)\n"
    "fn f() { g(); }\nfn g() { _ = §t; }": "vyre has no textures",
    "@compute @workgroup_size(2) fn f(@builtin(local_invocation_index) i: u32) {\n"
    "if i == 0 { §workgroupBarrier(); } }": "only some invocations of the workgroup might reach",
    "var<workgroup> w: array<u32, 2>;\n"
    "@compute @workgroup_size(2) fn f(@builtin(local_invocation_index) i: u32) {\n"
    "_ = §workgroupUniformLoad(&w[i]); }": "only some invocations of the workgroup might reach",
    "".join(f"const c{n} = {'§' * (n == 1024)}c{n + 1};\n" for n in range(9999)):
        "declarations depend on later ones too deeply",
}

cases = {PRELUDE + ENTRY.format(text): cause for text, cause in STATEMENTS.items()}
cases |= {text + ENTRY.format(""): cause for text, cause in DECLARATIONS.items()}
cases |= {"§fn f() { }": "the shader has no @compute entry point",
          "§fn f() { }" + " " * (4 << 20): "the limit is 4194304"}
failures = []
for marked, cause in cases.items():
    lines = marked[:marked.index("§")].split("\n")
    place = f"<stdin>:{len(lines)}:{len(lines[-1].encode()) + 1}: error: "
    done = subprocess.run(["vyre-translate", "--vyre-reflect"], capture_output=True, text=True,
                          input=marked.replace("§", ""), errors="replace")
    first = done.stderr.split("\n")[0]
    if done.returncode != 1 or not first.startswith(place) or cause not in first:
        failures.append(f"wanted {place}{cause}\n   got {first}")
sys.exit("\n".join(failures) or None)
