//===- BuilderTest.cpp - What the builder emits, run on a device ----------===//

#include "vyre/Builder/Builder.h"
#include "Testing.h"
#include "vyre/Blocks/Containers.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Pipelines/Compiler.h"
#include "vyre/Stdlib.h"

#include <cmath>
#include <numeric>

using namespace vyre::dsl;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using vyre::test::must;
using vyre::test::Words;

namespace {

using ProgramBody = std::function<void(EntryProgram &, Array<U32> in)>;

/// Runs a program from `in` to `out`.
Words runProgram(const Words &in, const ProgramBody &body) {
  Module module(vyre::registerVyreStdlib);
  module.program("test", [&](EntryProgram &p) { body(p, p.input<U32>("in")); });
  std::string errors;
  std::optional<std::string> text = module.print(errors);
  if (!text)
    throw std::runtime_error(errors);
  llvm::Expected<vyre::BundleBytes> bytes =
      vyre::Compiler().compile({*text, "test"}, {});
  if (!bytes)
    throw std::runtime_error(toString(bytes.takeError()));

  auto call = must(vyre::runtime::Call::create(
      vyre::test::getDevice(), must(vyre::runtime::Bundle::load(*bytes)),
      "test"));
  EXPECT_TRUE(call.setBuffer("in", vyre::test::upload(in)).ok());
  if (vyre::runtime::Status status = call.run(); !status.ok())
    throw std::runtime_error(status.getMessage());
  return vyre::test::getResult(call, "out");
}

using KernelBody = std::function<void(Kernel &, Input<U32>, Buffer<U32>)>;

/// Runs one workgroup, with an output of `size` zeros.
Words runKernel(const Words &in, uint32_t size, const KernelBody &body,
                uint32_t invocations = 1) {
  return runProgram(in, [&](EntryProgram &p, Array<U32> input) {
    Array<U32> out = p.alloc<U32>(size);
    p.dispatch(
        p.kernel({"kernel", {invocations}, /*fullSubgroups=*/invocations > 1},
                 body),
        1, input, out);
    p.output("out", out);
  });
}

std::string findErrors(const std::function<void(Module &)> &build) {
  Module module(vyre::registerVyreStdlib);
  build(module);
  std::string errors;
  EXPECT_FALSE(module.print(errors));
  return errors;
}

/// The same formulas, for C++'s integers and for the builder's.
template <typename T>
std::array<T, 16> applyOperators(T x, T y) {
  using std::max, std::min;
  T compound = x;
  compound += y;
  compound >>= 1;
  return {
      T(x + y),     T(x - y),     T(x * y),  T(x / y),  T(x % y),
      T(x & y),     T(x | ~y),    T(-x ^ y), T(x << 3), T(x >> 3),
      T(min(x, y)), T(max(x, y)), T(x < y),  T(x >= y), T(x != y && !(x > y)),
      compound};
}

template <typename T>
class Operators : public testing::Test {};
using Integers = testing::Types<uint8_t, int8_t, uint16_t, int16_t, uint32_t,
                                int32_t, uint64_t, int64_t>;
TYPED_TEST_SUITE(Operators, Integers, testing::internal::DefaultNameGenerator);

TYPED_TEST(Operators, AgreeWithCxx) {
  using T = TypeParam;
  Words wanted;
  for (T result : applyOperators(T(-100), T(7)))
    wanted.insert(wanted.end(),
                  {uint32_t(result), uint32_t(uint64_t(result) >> 32)});
  EXPECT_EQ(runKernel({uint32_t(-100), 7}, wanted.size(),
                      [](Kernel &, Input<U32> in, Buffer<U32> out) {
                        uint32_t at = 0;
                        for (const Scalar<T> &result : applyOperators(
                                 Scalar<T>(I32(in[0])), Scalar<T>(in[1]))) {
                          out[at++] = U32(result);
                          out[at++] = U32(U64(result) >> 32);
                        }
                      }),
            wanted);
}

TEST(Values, BitFunctions) {
  EXPECT_THAT(runKernel({0x80000300}, 8,
                        [](Kernel &, Input<U32> in, Buffer<U32> out) {
                          U32 x = in[0];
                          out.store(
                              0,
                              std::array{rotl(x, 4), rotr(x, 8), popCount(x),
                                         leadingZeros(x >> 4), trailingZeros(x),
                                         mulHigh(x, 6), divideCeil(x, 1 << 30),
                                         U32(abs(I32(x)))});
                        }),
              ElementsAre(0x3008, 0x800003, 3, 4, 8, 3, 3, 0x7ffffd00));
}

TEST(Values, Floats) {
  EXPECT_THAT(
      runKernel({std::bit_cast<uint32_t>(2.5f)}, 12,
                [](Kernel &, Input<U32> in, Buffer<U32> out) {
                  F32 x = bitCast<F32>(in[0]);
                  out.store(
                      0,
                      std::array{U32(round(x)), U32(ceil(x)), U32(floor(x)),
                                 U32(-x), U32(I32(trunc(-x))),
                                 U32(fma(x, 4, 1.0)), U32(round(sqrt(x * 10))),
                                 U32(round(exp(log(x)) * 2)),
                                 U32(sin(x) > cos(x)), U32(isInf(x * 3e38)),
                                 U32(isNaN(x)), U32(max(F32(in[1]), x) - 0.5)});
                }),
      ElementsAre(2, 3, 2, 0, -2, 11, 5, 5, 1, 1, 0, 2));
}

TEST(Values, OtherFloats) {
  EXPECT_THAT(
      runKernel(
          {3}, 8,
          [](Kernel &, Input<U32> in, Buffer<U32> out) {
            F16 half = 1 / F16(in[0]);
            Var<F64> third = 1 / F64(in[0]);
            out.store(
                0, std::array{
                       U32(bitCast<U16>(half)), U32(bitCast<U16>(BF16(half))),
                       U32(bitCast<U16>(abs(F16(Half{0xc000}) + 0.5))),
                       U32(bitCast<U64>(third.get())),
                       U32(round(cbrt(pow(third, -9)))),
                       U32(round(100 * atan2(BF16(in[0]), 3))),
                       U32(log10(F32(in[0]) + 997)), U32(vyre::dsl::sqrt(16))});
          }),
      ElementsAre(0x3555, 0x3eab, 0x3e00, 0x55555555, 27, 78, 3, 4));
}

TEST(Values, FastMathHoldsInItsScope) {
  Module module;
  module.program("test", [](EntryProgram &p) {
    Array<F32> out = p.alloc<F32>(1);
    p.launchEach("kernel", 1, [&](Kernel &, U32 i) {
      F32 x = sin(F32(i));
      {
        FastMath fast({.afn = true, .contract = true});
        x = cos(x) * x;
      }
      out.write()[i] = exp(x);
    });
    p.output("out", out);
  });
  std::string errors;
  EXPECT_THAT(
      module.print(errors).value_or(errors),
      AllOf(ContainsRegex("math.sin %[0-9]+ : f32"),
            ContainsRegex("math.cos %[0-9]+ fastmath<contract,afn>"),
            ContainsRegex("arith.mulf [%0-9, ]+ fastmath<contract,afn>"),
            ContainsRegex("math.exp %[0-9]+ : f32")));
}

struct Item {
  U8 tag;
  Vec<U32, 2> span;
  VYRE_FIELDS(Item, tag, span)
};

TEST(Values, StructsAndVectors) {
  auto body = [](Kernel &k, Input<U32> in, Buffer<U32> out) {
    auto items = k.local<Item>(2);
    items[1] = Item{U8(in[0]), in.loadWords<Vec<U32, 2>>(1)};
    Var<Item> chosen = select(in[0] != 0, items[1].get(), items[0].get());
    Item item = chosen;
    out[0] = U32(item.tag);
    out.storeWords(1, item.span + max(item.span, {{3, 3}}));
    out[3] = Item::getType().getSize();
  };
  EXPECT_THAT(runKernel({0x105, 2, 9}, 4, body), ElementsAre(5, 5, 18, 16));
}

TEST(Memory, TablesAndUpdates) {
  auto body = [](Kernel &k, Input<U32> in, Buffer<U32> out) {
    out[0] = U32(k.table(std::array<int16_t, 3>{1, -2, 3})[in[0]]);
    out[1] = U32(k.table(std::array{false, true})[in[0]]);
    out[2] = out[0];
    out[2] += in.length();
    out.atomicMax(3, 7);
    out[4] = out.compareExchange(3, 7, 9);
  };
  EXPECT_THAT(runKernel({1}, 5, body), ElementsAre(-2, 1, -1, 9, 7));
}

TEST(ControlFlow, LoopsAndExits) {
  auto body = [](Kernel &, Input<U32> in, Buffer<U32> out) {
    Var<U32> sum;
    For(0, in.length(), [&](U32 i) {
      If(in[i] == 0, [&] { Continue(); });
      If(in[i] > 100, [&] { Break(); }).Else([&] { sum += in[i]; });
    });
    out[0] = sum;
    While([&] { return sum < 50; }, [&] { sum *= 2; });
    out[1] = sum;
    // The counter would wrap.
    For(UINT32_MAX - 5, UINT32_MAX, 4, [&](U32) { out[2] += 1; });
    Loop([&] { If(in[0] == 3, [&] { Return(); }); });
    out[3] = 1;
  };
  EXPECT_THAT(runKernel({3, 0, 4, 200, 5}, 4, body), ElementsAre(7, 56, 2, 0));
}

TEST(Blocks, WorkgroupExclusiveSum) {
  Words in(256), wanted(256);
  std::iota(in.begin(), in.end(), 1000);
  std::exclusive_scan(in.begin(), in.end(), wanted.begin(), 0u);
  auto body = [](Kernel &k, Input<U32> values, Buffer<U32> out) {
    out[getRank(k)] = workgroupExclusiveSum(k, values[getRank(k)]);
  };
  EXPECT_EQ(runKernel(in, 256, body, 256), wanted);
}

void halve(Kernel &k, Buffer<U32> values, Buffer<U32> isOver) {
  values[k.globalId()] /= 2;
  If(values[k.globalId()] > 10, [&] { isOver.atomicStore(0, 1); });
}

TEST(Programs, RepeatUntilSettled) {
  auto body = [](EntryProgram &p, Array<U32> values) {
    auto kernel = p.kernel({"halve"}, halve);
    Array<U32> isOver = p.alloc<U32>(1);
    p.repeat(100, {.carry = {values, isOver}, .whileSet = &isOver}, [&](U64) {
      isOver = p.alloc<U32>(1);
      p.dispatch(kernel, 1, values, isOver);
    });
    p.output("out", values);
  };
  EXPECT_THAT(runProgram({80, 16}, body), ElementsAre(10, 2));
}

TEST(Programs, EqualLaunchesShareAKernel) {
  auto body = [](EntryProgram &p, Array<U32> values) {
    for (uint32_t step : {1, 10, 1})
      p.launchEach("add", values.capacity(),
                   [&](Kernel &, U32 i) { values.write()[i] += step; });
    p.output("out", values);
  };
  EXPECT_THAT(runProgram({0, 100}, body), ElementsAre(12, 112));

  Module module;
  module.program("test", [&](EntryProgram &p) { body(p, p.input<U32>("in")); });
  std::string errors, text = module.print(errors).value_or("");
  EXPECT_EQ(llvm::StringRef(text).count("vyre.kernel"), 2u) << errors;
}

TEST(Programs, LengthAndGridFromTheDevice) {
  auto body = [](EntryProgram &p, Array<U32> count) {
    auto number = [](Kernel &k, Buffer<U32> out) {
      out[k.workgroupId()] = k.numWorkgroups();
    };
    Array<U32> out = p.alloc<U32>(9);
    p.dispatch(p.kernel({"number", {1}}, number), Grid(9).limitedTo(count),
               out);
    out.setLength(count);
    p.output("out", out);
  };
  EXPECT_THAT(runProgram({3}, body), ElementsAre(3, 3, 3));
}

TEST(Programs, CallsALibraryOp) {
  auto body = [](EntryProgram &p, Array<U32> in) {
    auto narrow = [](Kernel &k, Input<U32> codes, Buffer<U8> text) {
      text[k.globalId()] = U8(codes[k.globalId()]);
    };
    Array<U8> text = p.alloc<U8>(in.capacity());
    p.dispatch(p.kernel({"narrow"}, narrow), 1, in, text);
    p.output("out", p.call("decode.base64url", {{"text", text.toValue()}},
                           {"canonical"})[1]);
  };
  EXPECT_THAT(runProgram({'Q', 'R'}, body), ElementsAre(2, 1));
}

TEST(Programs, CallTakesTheSignOfItsArray) {
  auto findMax = []<typename T>(T *) {
    return runProgram({3, UINT32_MAX, 2}, [](EntryProgram &p, Array<U32> in) {
      // A dispatch that writes to the array must not lose its sign.
      Array<T> values = p.alloc<T>(in.capacity());
      p.launchEach("copy", in.capacity(), [&](Kernel &, U32 i) {
        values.write()[i] = T(in.read()[i]);
      });
      AnyArray sorted = p.call("sort.radix", {{"keys", values.toValue()}})[0];
      p.output("out", p.call("reduce.max", {{"values", sorted.toValue()}})[0]);
    });
  };
  EXPECT_THAT(findMax(static_cast<I32 *>(nullptr)), ElementsAre(3));
  EXPECT_THAT(findMax(static_cast<U32 *>(nullptr)), ElementsAre(UINT32_MAX));
}

struct Reading {
  U32 sensor;
  Vec<I16, 2> offset;
  VYRE_FIELDS(Reading, sensor, offset)
};

TEST(Programs, StatesSigns) {
  Module module(vyre::registerVyreStdlib);
  module.program("p", [](EntryProgram &p) {
    p.output("same", p.input<Reading>("readings"));
    I8 value = p.scalar<I8>("value");
    U32 count = p.scalar<U32>("count");
    p.output("filled", p.call("buffer.fill", {{"value", value.toValue()},
                                              {"count", count.toValue()}})[0]);
  });
  std::string errors;
  EXPECT_THAT(
      module.print(errors, /*withLocations=*/false).value_or(errors),
      AllOf(
          HasSubstr("{vyre.signed = array<i1: false, true, true>}, %value: i8 "
                    "{vyre.signed}, %count: i32)"),
          HasSubstr("filled: !vyre.buffer<i8> {vyre.signed}")));
}

TEST(Programs, FailIf) {
  auto body = [](EntryProgram &p, Array<U32> in) {
    // More checks than one submission can read back.
    p.repeat(300, {}, [&](U64) { p.failIf(in, "the flag is raised"); });
    p.output("out", in);
  };
  EXPECT_THAT(runProgram({0, 2}, body), ElementsAre(0, 2));
  EXPECT_THAT(
      [&] { runProgram({1}, body); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("is raised")));
}

TEST(Programs, Require) {
  auto body = [](EntryProgram &p, Array<U32> in) {
    p.require(in.capacity() % 2 == 0, "the input must be pairs");
    p.output("out", in);
  };
  EXPECT_THAT(runProgram({1, 2}, body), ElementsAre(1, 2));
  EXPECT_THAT(
      [&] { runProgram({1}, body); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("must be pairs")));
}

TEST(Programs, DeclaresStateAfterParameters) {
  Module module;
  module.program("p", [](EntryProgram &p) {
    p.state<U32>("total", [&](Array<U32> &total) {
      total = p.alloc<U32>(p.scalar<U64>("n"));
    });
  });
  std::string errors;
  EXPECT_THAT(module.print(errors, /*withLocations=*/false).value_or(errors),
              HasSubstr("@p(%n: i64) state(%total: !vyre.buffer<i32>)"));
}

TEST(Containers, GiveItemsBackInTheirOrder) {
  auto body = [](Kernel &k, Input<U32> in, Buffer<U32> out) {
    Stack<U32> stack(k, 3);
    Queue<U32> queue(k, 3);
    PriorityQueue<U32> least(k, 3);
    For(0, in.length(), [&](U32 i) {
      out[0] += U32(stack.push(in[i])) + U32(queue.push(in[i])) +
                U32(least.push(i, U32(in[i])));
    });
    For(0, 4, [&](U32 i) {
      out[1 + i] = stack.pop().item;
      out[5 + i] = queue.pop().item;
      out[9 + i] = least.pop().item;
    });
  };
  EXPECT_THAT(runKernel({7, 9, 5, 1}, 13, body),
              ElementsAre(9, 5, 9, 7, 0, 7, 9, 5, 0, 2, 0, 1, 0));
}

TEST(Mistakes, AssigningAValueInABranch) {
  int line = 0;
  std::string errors = findErrors([&](Module &module) {
    module.kernel({"k"}, [&](Kernel &, U32 x) {
      line = __LINE__ + 1;
      If(x == 0, [&] { x = 1; });
    });
  });
  EXPECT_THAT(errors,
              AllOf(HasSubstr("BuilderTest.cpp:" + std::to_string(line)),
                    HasSubstr("make it a Var")));
}

TEST(Mistakes, CodeAfterAnExit) {
  EXPECT_THAT(findErrors([](Module &module) {
                module.kernel({"k"}, [](Kernel &, Buffer<U32> out) {
                  Return();
                  out[0] = 1;
                });
              }),
              HasSubstr("nothing can follow"));
}

TEST(Mistakes, BreakOutsideALoop) {
  // Not within the macro, or the error would quote the line that it expects.
  std::string errors = findErrors([](Module &module) {
    module.kernel({"k"}, [](Kernel &) { If(true, [] { Break(); }); });
  });
  EXPECT_THAT(errors, HasSubstr("must be inside a vyre.loop"));
}

TEST(Mistakes, OneNameTwice) {
  EXPECT_THAT(findErrors([](Module &module) {
                module.kernel({"k"}, [](Kernel &) {});
                module.program("k", [](EntryProgram &) {});
              }),
              HasSubstr("the name 'k' is taken"));
}

std::string findProgramErrors(const std::function<void(EntryProgram &)> &body) {
  return findErrors([&](Module &module) { module.program("p", body); });
}

TEST(Mistakes, WritingWhatARepeatDoesNotCarry) {
  EXPECT_THAT(findProgramErrors([](EntryProgram &p) {
                Array<U32> a = p.alloc<U32>(1), b = p.alloc<U32>(1);
                p.repeat(2, {.carry = {a}}, [&](U64) {
                  p.dispatch(p.kernel({"halve"}, halve), 1, a, b);
                });
              }),
              HasSubstr("does not carry"));
}

TEST(Mistakes, WritingOneBufferTwice) {
  EXPECT_THAT(findProgramErrors([](EntryProgram &p) {
                Array<U32> a = p.alloc<U32>(1);
                p.dispatch(p.kernel({"halve"}, halve), 1, a, a);
              }),
              HasSubstr("a buffer of its own"));
}

TEST(Mistakes, UnknownLibraryOpOrFlag) {
  EXPECT_THAT(
      findProgramErrors([](EntryProgram &p) { p.call("decode.rot13", {}); }),
      HasSubstr("no library op 'decode.rot13'"));
  EXPECT_THAT(findProgramErrors([](EntryProgram &p) {
                p.call("decode.base64url",
                       {{"text", p.input<U8>("text").toValue()}}, {"strict"});
              }),
              HasSubstr("has no flag 'strict'"));
}

TEST(Builder, PrintsAndAsserts) {
  auto check = [](Kernel &, Input<U32> in, Buffer<U32> out) {
    Var<U32> twice = in[0] * 2;
    Print("%u, %u and %.1f\n", in[0], twice, F32(0.5f));
    Assert(in[0] < 5, "too large");
    out[0] = twice;
  };
  testing::internal::CaptureStdout();
  EXPECT_THAT(runKernel({4}, 1, check), ElementsAre(8));
  EXPECT_THAT([&] { runKernel({5}, 1, check); },
              testing::ThrowsMessage<std::runtime_error>(
                  ContainsRegex("BuilderTest.cpp:.*: too large")));
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "4, 8 and 0.5\n5, 10 and 0.5\n");
}

} // namespace
