//===- Expressions.cpp - The numbers that a plan computes -----------------===//

#include "Expressions.h"

using namespace vyre;
using namespace vyre::rt;
using fb::Opcode;

std::vector<uint32_t> rt::getOperands(const fb::Expr &expression) {
  switch (expression.opcode()) {
  case Opcode::Constant:
  case Opcode::Scalar:
  case Opcode::Length:
  case Opcode::Grid:
  case Opcode::Trip:
    return {};
  case Opcode::Select:
    return {expression.a(), expression.b(), expression.c()};
  default:
    return {expression.a(), expression.b()};
  }
}

Expressions::Expressions(const fb::Entry &entry,
                         std::vector<uint64_t> arguments, const Grid &grid)
    : entry(entry), arguments(std::move(arguments)), grid(grid) {
  std::vector<bool> varies;
  for (const fb::Expr *expression : *entry.expressions()) {
    bool isVarying = expression->opcode() == Opcode::Trip;
    for (uint32_t operand : getOperands(*expression))
      isVarying = isVarying || varies[operand];
    if (isVarying)
      varying.push_back(values.size());
    varies.push_back(isVarying);
    values.push_back(evaluate(*expression));
  }
}

void Expressions::setTrip(unsigned depth, uint64_t trip) {
  trips.resize(depth + 1);
  trips[depth] = trip;
  for (uint32_t index : varying)
    values[index] = evaluate(*entry.expressions()->Get(index));
}

uint64_t Expressions::evaluate(const fb::Expr &expression) const {
  uint64_t value = expression.value();
  auto a = [&] { return values[expression.a()]; };
  auto b = [&] { return values[expression.b()]; };
  switch (expression.opcode()) {
  case Opcode::Constant:
    return value;
  case Opcode::Scalar:
  case Opcode::Length:
    return arguments[value];
  case Opcode::Grid:
    return grid[value];
  case Opcode::Trip:
    return value < trips.size() ? trips[value] : 0;
  case Opcode::Add:
    return a() + b();
  case Opcode::Sub:
    return a() - b();
  case Opcode::Mul:
    return a() * b();
  case Opcode::Div:
    return b() ? a() / b() : 0;
  case Opcode::Rem:
    return b() ? a() % b() : 0;
  case Opcode::And:
    return a() & b();
  case Opcode::Or:
    return a() | b();
  case Opcode::Xor:
    return a() ^ b();
  case Opcode::Shl:
    return a() << b() % 64;
  case Opcode::Shr:
    return a() >> b() % 64;
  case Opcode::Less:
    return a() < b();
  case Opcode::Equal:
    return a() == b();
  case Opcode::Select:
    return a() ? b() : values[expression.c()];
  }
  __builtin_unreachable();
}
