//===- NumericFormulas.cpp - Numbers, vectors and matrices ----------------===//

#include "Formulas.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <numbers>

namespace vyre::wgsl {

using std::numbers::pi;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Term formulas::convert(Terms x, const Type *result) {
  return x[0].convert(result->getScalar());
}

Term formulas::construct(Terms x, const Type *result) {
  Algebra &algebra = *x[0].algebra;
  if (x.size() == result->count)
    return algebra.compose(result, x);
  if (result->kind == Type::Matrix) {
    unsigned rows = result->element->count;
    return algebra.build(result, [&](unsigned column) {
      return algebra.compose(result->element, x.slice(column * rows, rows));
    });
  }
  SmallVector<Term, 4> lanes;
  for (Term part : x)
    for (unsigned i = 0; i < std::max(part.type->count, 1u); ++i)
      lanes.push_back(part.type->count ? part[i] : part);
  lanes.resize(result->count, x[0]);
  return algebra.compose(result, lanes);
}

Term formulas::select(Terms x, const Type *) {
  return choose(x[2], x[1], x[0]);
}

//===----------------------------------------------------------------------===//
// Vectors and matrices
//===----------------------------------------------------------------------===//

static Term dotOf(Term x, Term y) {
  return formulas::reduce<Primitive::Add>(x * y, nullptr);
}

static Term lengthOf(Term x) {
  return x.type->count ? apply(Primitive::Sqrt, dotOf(x, x)) : abs(x);
}

static Term transform(Term matrix, Term vector) {
  Term sum = matrix[0] * vector[0];
  for (unsigned column = 1; column < matrix.type->count; ++column)
    sum = sum + matrix[column] * vector[column];
  return sum;
}

Term formulas::multiply(Terms x, const Type *result) {
  Type::Kind left = x[0].type->kind, right = x[1].type->kind;
  if (left == Type::Matrix && right == Type::Vector)
    return transform(x[0], x[1]);
  if (right != Type::Matrix || x[0].type->isScalar())
    return x[0] * x[1];
  return x[0].algebra->build(result, [&](unsigned column) {
    return (left == Type::Matrix ? transform : dotOf)(x[0], x[1][column]);
  });
}

Term formulas::cross(Terms x, const Type *result) {
  return x[0].algebra->build(result, [&](unsigned lane) {
    unsigned next = (lane + 1) % 3, last = (lane + 2) % 3;
    Term ahead = x[0][next] * x[1][last];
    return ahead - x[0][last] * x[1][next];
  });
}

/// The determinant of some rows of as many of the first columns.
static Term expandMinor(Term matrix, ArrayRef<unsigned> rows) {
  Term column = matrix[rows.size() - 1];
  if (rows.size() == 1)
    return column[rows[0]];
  auto getProduct = [&](unsigned i) {
    SmallVector<unsigned, 4> others(rows);
    others.erase(others.begin() + i);
    Term minor = expandMinor(matrix, others);
    return column[rows[i]] * minor;
  };
  // The signs alternate, and the last is positive.
  Term sum = getProduct(0);
  for (unsigned i = 1; i < rows.size(); ++i)
    sum = getProduct(i) - sum;
  return sum;
}

Term formulas::determinant(Terms x, const Type *) {
  constexpr unsigned rows[] = {0, 1, 2, 3};
  return expandMinor(x[0], ArrayRef(rows, x[0].type->count));
}

Term formulas::distance(Terms x, const Type *) { return lengthOf(x[0] - x[1]); }

Term formulas::dot(Terms x, const Type *) { return dotOf(x[0], x[1]); }

Term formulas::faceForward(Terms x, const Type *) {
  return choose(dotOf(x[1], x[2]) < 0, x[0], -x[0]);
}

Term formulas::length(Terms x, const Type *) { return lengthOf(x[0]); }

Term formulas::normalize(Terms x, const Type *) {
  return x[0] / lengthOf(x[0]);
}

Term formulas::reflect(Terms x, const Type *) {
  return x[0] - 2 * dotOf(x[1], x[0]) * x[1];
}

Term formulas::refract(Terms x, const Type *) {
  Term incident = x[0], normal = x[1], ratio = x[2];
  Term cosine = dotOf(normal, incident);
  Term k = 1 - ratio * ratio * (1 - cosine * cosine);
  Term root = apply(Primitive::Sqrt, max(k, 0));
  // As a constant, the result that is not chosen must not overflow.
  Term bend = choose(k < 0, 0, ratio);
  return choose(k < 0, 0, bend * incident - (bend * cosine + root) * normal);
}

Term formulas::transpose(Terms x, const Type *result) {
  Algebra &algebra = *x[0].algebra;
  return algebra.build(result, [&](unsigned column) {
    return algebra.build(result->element,
                         [&](unsigned row) { return x[0][row][column]; });
  });
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

Term formulas::atan2(Terms x, const Type *) {
  Term rise = abs(x[0]), run = abs(x[1]), longer = max(rise, run);
  Term angle = apply(Primitive::Atan,
                     min(rise, run) / choose(isEqual(longer, 0), 1, longer));
  angle = choose(run < rise, pi / 2 - angle, angle);
  angle = choose(x[1] < 0, pi - angle, angle);
  return choose(x[0] < 0, -angle, angle);
}

Term formulas::clamp(Terms x, const Type *) {
  return wgsl::clamp(x[0], x[1], x[2]);
}

Term formulas::degrees(Terms x, const Type *) { return x[0] * (180 / pi); }

Term formulas::fract(Terms x, const Type *) {
  return x[0] - apply(Primitive::Floor, x[0]);
}

Term formulas::mix(Terms x, const Type *) {
  return x[0] * (1 - x[2]) + x[1] * x[2];
}

Term formulas::modf(Terms x, const Type *result) {
  Term whole = apply(Primitive::Trunc, x[0]);
  return whole.algebra->compose(result, {x[0] - whole, whole});
}

Term formulas::radians(Terms x, const Type *) { return x[0] * (pi / 180); }

Term formulas::saturate(Terms x, const Type *) {
  return wgsl::clamp(x[0], 0, 1);
}

Term formulas::sign(Terms x, const Type *) {
  return choose(x[0] < 0, -1, choose(0 < x[0], x[0].like(1), 0));
}

Term formulas::smoothstep(Terms x, const Type *) {
  Term t = wgsl::clamp((x[2] - x[0]) / (x[1] - x[0]), 0, 1);
  return t * t * (3 - 2 * t);
}

Term formulas::step(Terms x, const Type *) {
  return choose(x[0] <= x[1], x[0].like(1), 0);
}

} // namespace vyre::wgsl
