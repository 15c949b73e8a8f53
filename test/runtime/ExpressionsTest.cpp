//===- ExpressionsTest.cpp - A plan's arithmetic --------------------------===//

#include "Expressions.h"
#include "PlanBuilder.h"

using namespace vyre;
using namespace vyre::test;
using fb::Opcode;

static const fb::Entry &getEntry(const std::vector<uint8_t> &contents) {
  return *flatbuffers::GetRoot<fb::Contents>(contents.data())
              ->variants()
              ->Get(0)
              ->entries()
              ->Get(0);
}

static uint64_t evaluate(Opcode opcode, uint64_t a, uint64_t b,
                         uint64_t c = 0) {
  PlanBuilder plan;
  uint32_t result =
      plan.apply(opcode, plan.constant(a), plan.constant(b), plan.constant(c));
  return rt::Expressions(getEntry(plan.serializeContents()), {}, {})[result];
}

TEST(Expressions, WrapAt64Bits) {
  EXPECT_EQ(evaluate(Opcode::Add, UINT32_MAX, 2), 0x100000001u);
  EXPECT_EQ(evaluate(Opcode::Add, UINT64_MAX, 2), 1u);
  EXPECT_EQ(evaluate(Opcode::Sub, 0, 1), UINT64_MAX);
  EXPECT_EQ(evaluate(Opcode::Mul, (1ull << 63) + 3, 2), 6u);
}

TEST(Expressions, DivideByZeroToZero) {
  EXPECT_EQ(evaluate(Opcode::Div, 7, 2), 3u);
  EXPECT_EQ(evaluate(Opcode::Rem, 7, 2), 1u);
  EXPECT_EQ(evaluate(Opcode::Div, 7, 0), 0u);
  EXPECT_EQ(evaluate(Opcode::Rem, 7, 0), 0u);
}

TEST(Expressions, ShiftModulo64) {
  EXPECT_EQ(evaluate(Opcode::Shl, 1, 67), 8u);
  EXPECT_EQ(evaluate(Opcode::Shr, UINT64_MAX, 127), 1u);
}

TEST(Expressions, CombineBits) {
  EXPECT_EQ(evaluate(Opcode::And, 12, 10), 8u);
  EXPECT_EQ(evaluate(Opcode::Or, 12, 10), 14u);
  EXPECT_EQ(evaluate(Opcode::Xor, 12, 10), 6u);
}

TEST(Expressions, CompareUnsigned) {
  EXPECT_EQ(evaluate(Opcode::Less, 1, UINT64_MAX), 1u);
  EXPECT_EQ(evaluate(Opcode::Less, 1, 1), 0u);
  EXPECT_EQ(evaluate(Opcode::Equal, 1, 1), 1u);
  EXPECT_EQ(evaluate(Opcode::Select, 2, 5, 6), 5u);
  EXPECT_EQ(evaluate(Opcode::Select, 0, 5, 6), 6u);
}

TEST(Expressions, FollowArgumentsAndTrips) {
  PlanBuilder plan;
  uint32_t length = plan.capacityOf(plan.input("in"));
  uint32_t scalar = plan.scalar("n");
  uint32_t depth = plan.leaf(Opcode::Grid, 2);
  uint32_t outer = plan.apply(Opcode::Mul, plan.leaf(Opcode::Trip, 0), scalar);
  uint32_t both = plan.apply(Opcode::Add, outer, plan.leaf(Opcode::Trip, 1));
  std::vector<uint8_t> contents = plan.serializeContents();

  rt::Expressions values(getEntry(contents), {5, 10}, {7, 8, 9});
  EXPECT_EQ(values[length], 5u);
  EXPECT_EQ(values[depth], 9u);
  values.setTrip(0, 3);
  values.setTrip(1, 4);
  EXPECT_EQ(values[outer], 30u);
  EXPECT_EQ(values[both], 34u);
}
