//===- WideInteger.cpp - Integers of several words ------------------------===//

#include "vyre/Blocks/WideInteger.h"

namespace vyre::dsl {

WideInteger WideInteger::extend(Value integer, Sign sign, uint32_t numWords) {
  if (integer.getType().getSize() < 4)
    integer = emit::convert(integer, sign, U32::getType(), sign);
  WideInteger wide = fromValue(integer);
  U32 fill = sign == Sign::Signed ? U32(I32(wide.back()) >> 31) : 0;
  while (wide.size() < numWords)
    wide.push_back(fill);
  return wide;
}

Value WideInteger::truncate(Type type) const {
  std::vector<Value> words;
  for (const U32 &word : std::span(*this).first(type.countWords()))
    words.push_back(word.toValue());
  return emit::fromWords(type, words);
}

Type WideInteger::getType(uint32_t numWords) {
  std::string names = "word0";
  for (uint32_t i = 1; i < numWords; ++i)
    names += ",word" + std::to_string(i);
  return Type::structure(names, std::vector(numWords, U32::getType()));
}

WideInteger WideInteger::fromValue(Value value) {
  WideInteger wide;
  for (Value word : emit::toWords(value))
    wide.push_back(U32::fromValue(word));
  return wide;
}

Value WideInteger::toValue() const { return truncate(getType(size())); }

Monoid WideInteger::getSum(uint32_t numWords) {
  Type type = getType(numWords);
  return {.type = type,
          .identity = [=] { return emit::zero(type); },
          .combine =
              [](Value x, Value y) {
                return (fromValue(x) + fromValue(y)).toValue();
              },
          .commutes = true};
}

static WideInteger addWithCarry(const WideInteger &x, const WideInteger &y,
                                U32 carry) {
  WideInteger sum;
  for (size_t i = 0; i < x.size(); ++i) {
    U32 both = x[i] + y[i];
    sum.push_back(both + carry);
    carry = U32(both < x[i] || sum.back() < both);
  }
  return sum;
}

WideInteger operator+(const WideInteger &x, const WideInteger &y) {
  return addWithCarry(x, y, 0);
}

WideInteger operator-(const WideInteger &x, const WideInteger &y) {
  WideInteger inverse;
  for (const U32 &word : y)
    inverse.push_back(~word);
  return addWithCarry(x, inverse, 1);
}

Bool operator!=(const WideInteger &x, const WideInteger &y) {
  Bool differs = false;
  for (size_t i = 0; i < x.size(); ++i)
    differs |= x[i] != y[i];
  return differs;
}

WideInteger operator*(const WideInteger &x, const WideInteger &y) {
  WideInteger product;
  product.resize(x.size() + y.size());
  for (size_t i = 0; i < x.size(); ++i) {
    U32 carry = 0;
    for (size_t j = 0; j < y.size(); ++j) {
      U32 low = x[i] * y[j] + carry, sum = product[i + j] + low;
      carry = mulHigh(x[i], y[j]) + U32(low < carry) + U32(sum < low);
      product[i + j] = sum;
    }
    product[i + y.size()] = carry;
  }
  return product;
}

} // namespace vyre::dsl
