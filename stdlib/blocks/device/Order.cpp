//===- Order.cpp - Comparing and searching --------------------------------===//

#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

Type getOrdinalType(Type number) {
  return number.getSize() == 8 ? U64::getType() : U32::getType();
}

static Value computeOrdinal(Value number, Sign sign, bool joinsZeros) {
  Type type = number.getType();
  return withWidthOf(type, [&]<typename T>(T) {
    using Bits = Scalar<T>;
    constexpr T top = T(1) << (Bits::width - 1);
    Bits bits = Bits::fromValue(emit::bitcast(number, Bits::getType()));
    if (type.hasFloats()) {
      if (joinsZeros)
        bits = select(bits == top, 0, bits);
      bits ^= select(bits >= top, ~Bits(0), top);
    } else if (sign == Sign::Signed) {
      bits ^= top;
    }
    return emit::convert(bits.toValue(), Sign::Unsigned, getOrdinalType(type),
                         Sign::Unsigned);
  });
}

Value getOrdinal(Value number, Sign sign) {
  return computeOrdinal(number, sign, /*joinsZeros=*/false);
}

Value getNumericOrdinal(Value number, Sign sign) {
  return computeOrdinal(number, sign, /*joinsZeros=*/true);
}

Less orderNumbers(Sign sign) {
  return [sign](Value x, Value y) {
    Value first = getNumericOrdinal(x, sign);
    return Bool::fromValue(emit::binary(emit::Binary::Less, Sign::Unsigned,
                                        first, getNumericOrdinal(y, sign)));
  };
}

U32 findBoundary(U32 begin, U32 end, const std::function<Bool(U32)> &isBefore) {
  Var<U32> low = begin, high = end;
  While([&] { return low.get() < high; },
        [&] {
          U32 middle = low + (high.get() - low) / 2;
          Bool isLater = isBefore(middle);
          low = select(isLater, middle + 1, low);
          high = select(isLater, high, middle);
        });
  return low;
}

void failUnlessSorted(Program &p, const Source &elements, const Less &less,
                      std::string_view name) {
  Array<U32> descends = p.alloc<U32>(1);
  p.launchEach("check_order", elements.capacity(), [&](Kernel &k, U32 i) {
    If(i != 0 && i < elements.length(), [&] {
      Value previous = elements[i - 1];
      If(less(elements[i], previous),
         [&] { noteFirst(k, descends.write(), 0, i); });
    });
  });
  p.failIf(
      descends,
      std::string(name) +
          " is not sorted: element {place} belongs before the previous one");
}

} // namespace vyre::dsl
