//===- Values.cpp - Types and arithmetic ----------------------------------===//

#include "vyre/Builder/Values.h"
#include "Session.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"

namespace arith = mlir::arith;
namespace math = mlir::math;

namespace vyre::dsl {

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

Type Type::integer(unsigned width) {
  return wrap(Session::get().builder.getIntegerType(width));
}

Type Type::f16() { return wrap(Session::get().builder.getF16Type()); }
Type Type::bf16() { return wrap(Session::get().builder.getBF16Type()); }
Type Type::f32() { return wrap(Session::get().builder.getF32Type()); }
Type Type::f64() { return wrap(Session::get().builder.getF64Type()); }

Type Type::vector(Type element, unsigned length) {
  return wrap(mlir::VectorType::get(length, unwrap(element)));
}

Type Type::structure(std::string_view names, std::span<const Type> fields) {
  mlir::Builder &builder = Session::get().builder;
  llvm::SmallVector<mlir::StringAttr> nameAttrs;
  for (llvm::StringRef name : llvm::split(names, ','))
    nameAttrs.push_back(builder.getStringAttr(name.trim()));
  return wrap(StructType::get(builder.getContext(), nameAttrs, unwrap(fields)));
}

Type Type::buffer(Type element, Access access) {
  return wrap(BufferType::get(unwrap(element), vyre::Access(access)));
}

Type Type::getElementType() const {
  return wrap(getMemoryElementType(unwrap(*this)));
}

uint32_t Type::getSize() const { return getLayout(unwrap(*this)).size; }

uint32_t Type::countWords() const { return llvm::divideCeil(getSize(), 4); }

bool Type::hasFloats() const {
  return llvm::any_of(getLayout(unwrap(*this)).leaves,
                      [](Leaf leaf) { return leaf.type.isFloat(); });
}

Type Value::getType() const { return wrap(unwrap(*this).getType()); }

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

FastMath::FastMath(Flags flags)
    : outer(std::exchange(Session::get().fastMath, flags)) {}

FastMath::~FastMath() { Session::get().fastMath = outer; }

static arith::FastMathFlags getFastMathFlags() {
  using enum arith::FastMathFlags;
  FastMath::Flags flags = Session::get().fastMath;
  return (flags.afn ? afn : none) | (flags.contract ? contract : none);
}

template <typename Op, typename... Arguments>
static Value create(Arguments... arguments) {
  Op op = Op::create(Session::emit(), arguments...);
  if constexpr (requires { op.getFastmath(); } &&
                !llvm::is_one_of<Op, arith::ExtFOp, arith::TruncFOp>())
    op.setFastmath(getFastMathFlags());
  return wrap(op->getResults().back());
}

Value emit::zero(Type type) {
  return fromWords(type, std::vector(type.countWords(), U32(0).toValue()));
}

Value emit::constant(Type type, uint64_t bits) {
  mlir::Type scalar = unwrap(type);
  llvm::APInt value =
      llvm::APInt(64, bits).trunc(scalar.getIntOrFloatBitWidth());
  if (auto real = dyn_cast<mlir::FloatType>(scalar))
    return create<arith::ConstantOp>(mlir::FloatAttr::get(
        scalar, llvm::APFloat(real.getFloatSemantics(), value)));
  return create<arith::ConstantOp>(mlir::IntegerAttr::get(scalar, value));
}

Value emit::nearest(Type type, double x) {
  return create<arith::ConstantOp>(mlir::FloatAttr::get(unwrap(type), x));
}

Value emit::unary(Unary op, Value value) {
  mlir::Value x = unwrap(value);
  bool isFloat = x.getType().isFloat();
  switch (op) {
  case Unary::Negate:
    return isFloat
               ? create<arith::NegFOp>(x)
               : create<arith::SubIOp>(unwrap(constant(value.getType(), 0)), x);
  case Unary::Abs:
    return isFloat ? create<math::AbsFOp>(x) : create<math::AbsIOp>(x);
  case Unary::PopCount:
    return create<math::CtPopOp>(x);
  case Unary::LeadingZeros:
    return create<math::CountLeadingZerosOp>(x);
  case Unary::TrailingZeros:
    return create<math::CountTrailingZerosOp>(x);
  case Unary::Floor:
    return create<math::FloorOp>(x);
  case Unary::Ceil:
    return create<math::CeilOp>(x);
  case Unary::Round:
    return create<math::RoundEvenOp>(x);
  case Unary::Trunc:
    return create<math::TruncOp>(x);
  case Unary::Sqrt:
    return create<math::SqrtOp>(x);
  case Unary::Exp:
    return create<math::ExpOp>(x);
  case Unary::Log:
    return create<math::LogOp>(x);
  case Unary::Sin:
    return create<math::SinOp>(x);
  case Unary::Cos:
    return create<math::CosOp>(x);
  case Unary::IsNaN:
    return create<math::IsNaNOp>(x);
  case Unary::IsInf:
    return create<math::IsInfOp>(x);
  case Unary::Tan:
    return create<math::TanOp>(x);
  case Unary::Asin:
    return create<math::AsinOp>(x);
  case Unary::Acos:
    return create<math::AcosOp>(x);
  case Unary::Atan:
    return create<math::AtanOp>(x);
  case Unary::Sinh:
    return create<math::SinhOp>(x);
  case Unary::Cosh:
    return create<math::CoshOp>(x);
  case Unary::Tanh:
    return create<math::TanhOp>(x);
  case Unary::Asinh:
    return create<math::AsinhOp>(x);
  case Unary::Acosh:
    return create<math::AcoshOp>(x);
  case Unary::Atanh:
    return create<math::AtanhOp>(x);
  case Unary::Exp2:
    return create<math::Exp2Op>(x);
  case Unary::ExpM1:
    return create<math::ExpM1Op>(x);
  case Unary::Log2:
    return create<math::Log2Op>(x);
  case Unary::Log10:
    return create<math::Log10Op>(x);
  case Unary::Log1p:
    return create<math::Log1pOp>(x);
  case Unary::Cbrt:
    return create<math::CbrtOp>(x);
  case Unary::Rsqrt:
    return create<math::RsqrtOp>(x);
  case Unary::Erf:
    return create<math::ErfOp>(x);
  case Unary::Erfc:
    return create<math::ErfcOp>(x);
  }
  llvm_unreachable("unknown unary op");
}

namespace {
/// Picks the op for the operands' kind.
struct Operands {
  mlir::Value x, y;
  Sign sign;

  template <typename Unsigned, typename Signed = Unsigned,
            typename Float = Signed>
  Value apply() const {
    if (x.getType().isFloat())
      return create<Float>(x, y);
    return sign == Sign::Signed ? create<Signed>(x, y) : create<Unsigned>(x, y);
  }

  Value compare(arith::CmpIPredicate ifUnsigned, arith::CmpIPredicate ifSigned,
                arith::CmpFPredicate ifFloat) const {
    if (x.getType().isFloat())
      return create<arith::CmpFOp>(ifFloat, x, y);
    return create<arith::CmpIOp>(sign == Sign::Signed ? ifSigned : ifUnsigned,
                                 x, y);
  }
};
} // namespace

Value emit::binary(Binary op, Sign sign, Value x, Value y) {
  using namespace arith;
  using Int = CmpIPredicate;
  using Float = CmpFPredicate;
  Operands operands{unwrap(x), unwrap(y), sign};
  switch (op) {
  case Binary::Add:
    return operands.apply<AddIOp, AddIOp, AddFOp>();
  case Binary::Sub:
    return operands.apply<SubIOp, SubIOp, SubFOp>();
  case Binary::Mul:
    return operands.apply<MulIOp, MulIOp, MulFOp>();
  case Binary::MulHigh:
    return operands.apply<MulUIExtendedOp, MulSIExtendedOp>();
  case Binary::Div:
    return operands.apply<DivUOp, DivSOp, DivFOp>();
  case Binary::Rem:
    return operands.apply<RemUOp, RemSOp, RemFOp>();
  case Binary::And:
    return operands.apply<AndIOp>();
  case Binary::Or:
    return operands.apply<OrIOp>();
  case Binary::Xor:
    return operands.apply<XOrIOp>();
  case Binary::Shl:
    return operands.apply<ShlOp>();
  case Binary::Shr:
    return operands.apply<ShrUOp, ShrSOp>();
  case Binary::Rotl:
    return operands.apply<RotlOp>();
  case Binary::Rotr:
    return operands.apply<RotrOp>();
  case Binary::Min:
    return operands.apply<MinUIOp, MinSIOp, MinNumFOp>();
  case Binary::Max:
    return operands.apply<MaxUIOp, MaxSIOp, MaxNumFOp>();
  case Binary::Equal:
    return operands.compare(Int::eq, Int::eq, Float::OEQ);
  case Binary::NotEqual:
    return operands.compare(Int::ne, Int::ne, Float::UNE);
  case Binary::Less:
    return operands.compare(Int::ult, Int::slt, Float::OLT);
  case Binary::LessEqual:
    return operands.compare(Int::ule, Int::sle, Float::OLE);
  case Binary::Pow:
    return operands.apply<math::IPowIOp, math::IPowIOp, math::PowFOp>();
  case Binary::Atan2:
    return operands.apply<math::Atan2Op>();
  case Binary::CopySign:
    return operands.apply<math::CopySignOp>();
  }
  llvm_unreachable("unknown binary op");
}

Value emit::fma(Value x, Value y, Value z) {
  return create<math::FmaOp>(unwrap(x), unwrap(y), unwrap(z));
}

Value emit::select(Value condition, Value ifTrue, Value ifFalse) {
  return create<arith::SelectOp>(unwrap(condition), unwrap(ifTrue),
                                 unwrap(ifFalse));
}

Value emit::convert(Value value, Sign from, Type resultType, Sign to) {
  mlir::Value x = unwrap(value);
  mlir::Type type = unwrap(resultType);
  if (type == x.getType())
    return value;
  if (x.getType().isFloat() && type.isFloat()) {
    // An f16 and a bf16 have one width, and an f32 holds either.
    if (value.getType().getSize() == resultType.getSize())
      x = unwrap(convert(value, from, Type::f32(), to));
    return type.getIntOrFloatBitWidth() < x.getType().getIntOrFloatBitWidth()
               ? create<arith::TruncFOp>(type, x)
               : create<arith::ExtFOp>(type, x);
  }
  if (x.getType().isFloat())
    return to == Sign::Signed ? create<FPToSIOp>(type, x)
                              : create<FPToUIOp>(type, x);
  if (type.isFloat())
    return from == Sign::Signed ? create<arith::SIToFPOp>(type, x)
                                : create<arith::UIToFPOp>(type, x);
  if (type.getIntOrFloatBitWidth() < x.getType().getIntOrFloatBitWidth())
    return create<arith::TruncIOp>(type, x);
  return from == Sign::Signed ? create<arith::ExtSIOp>(type, x)
                              : create<arith::ExtUIOp>(type, x);
}

Value emit::bitcast(Value x, Type type) {
  return create<arith::BitcastOp>(unwrap(type), unwrap(x));
}

Value emit::pack(Type type, std::span<const Value> parts) {
  if (isa<StructType>(unwrap(type)))
    return create<PackOp>(unwrap(type), mlir::ValueRange(unwrap(parts)));
  return create<mlir::vector::FromElementsOp>(unwrap(type),
                                              mlir::ValueRange(unwrap(parts)));
}

Value emit::extract(Value whole, unsigned position) {
  if (auto type = dyn_cast<StructType>(unwrap(whole).getType()))
    return create<ExtractOp>(unwrap(whole), type.getNames()[position]);
  return create<mlir::vector::ExtractOp>(unwrap(whole), int64_t(position));
}

std::vector<Value> emit::toWords(Value value) {
  Emitter e(Session::emit().getLoc(), Session::emit());
  Words words(e, value.getType().getSize());
  words.set(0, unwrap(value));
  return wrapAll(words.getValues());
}

Value emit::fromWords(Type type, std::span<const Value> words) {
  Emitter e(Session::emit().getLoc(), Session::emit());
  return wrap(Words(e, unwrap(words)).get(0, unwrap(type)));
}

} // namespace vyre::dsl
