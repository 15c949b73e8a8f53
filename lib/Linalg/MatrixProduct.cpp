//===- MatrixProduct.cpp - A tile of sums in matrix units -----------------===//
//
// A matrix loads from either layout, so each factor lies in workgroup memory as
// it does in its buffer. The warps are 4 down the tile and 2 across it.
//
//===----------------------------------------------------------------------===//

#include "Product.h"

using namespace mlir;

namespace vyre::tensors {

constexpr uint32_t matrixSide = 16, matrixSize = matrixSide * matrixSide;
constexpr uint32_t warpsDown = 4, warpsAcross = 2;
static_assert(warpsDown * warpsAcross * MatrixType::warpSize == groupSize);
/// 128 bits of f16. Each line has as much padding, to spread it over the banks.
constexpr uint32_t halfRun = 8;

/// In either layout.
static uint32_t countStagedHalves(TileShape shape) {
  return shape.getSize() * shape.depth +
         std::max(shape.getSize(), shape.depth) * halfRun;
}

uint32_t countMatrixProductBytes(TileShape shape) {
  return 2 * 2 * countStagedHalves(shape) +
         4 * warpsDown * warpsAcross * matrixSize;
}

namespace {
class MatrixProduct : public Product {
public:
  MatrixProduct(Launch &e, TileShape shape, Type resultType)
      : Product(e, shape, halfRun), resultType(resultType) {
    numSlabs = counts[0] * counts[1];
    runsPerSlab = warpsDown * warpsAcross * matrixSize / run;
  }

  Values getZeros() override {
    return Values(numSlabs, e.zero(getType(e.getF32Type(), MatrixRole::Sum)));
  }

private:
  MatrixType getType(Type element, MatrixRole role) {
    return MatrixType::get(e.getContext(), matrixSide, matrixSide, element,
                           role);
  }
  uint32_t getLineLength(const Side &along) const {
    return along.isAlongReduced ? shape.depth : shape.getSize();
  }
  Expr locateTerm(const Side &along, unsigned which, Origin origin) {
    auto [line, within] = along.isAlongReduced
                              ? std::pair(origin.offset, origin.level)
                              : std::pair(origin.level, origin.offset);
    return line * (getLineLength(along) + halfRun) + within +
           which * countStagedHalves(shape);
  }
  /// Where a warp's matrices start down the tile, or across it.
  Expr getStart(Expr whose, unsigned which) {
    return (which == 0 ? whose % warpsDown : whose / warpsDown) *
           (counts[which] * matrixSide);
  }

  Origin locateRun(const Side &along, Expr item) override {
    uint32_t runsInLine = getLineLength(along) / halfRun;
    Expr line = item / runsInLine, within = item % runsInLine * halfRun;
    return along.isAlongReduced ? Origin{line, within} : Origin{within, line};
  }
  Values pack(Values terms) override;
  Values cut(Values terms, Expr count) override;
  void putRun(const Side &along, unsigned which, Origin origin,
              const Values &terms) override {
    Value index = locateTerm(along, which, origin);
    if (terms.size() == halfRun)
      StoreOp::create(e, terms, factors, index);
    else
      StoreWordsOp::create(e, terms.front(), factors, index);
  }
  Values accumulate(const Sides &sides, Values sums) override;
  void spill(const Values &sums, uint32_t slab) override {
    MatrixStoreOp::create(e, sums[slab], spilled, warp * matrixSize, matrixSide,
                          /*column_major=*/false);
  }
  SumRun takeRun(Expr slab, Expr item) override;

  Type resultType;
  /// A warp's matrices down and across.
  std::array<uint32_t, 2> counts = {shape.getSize() / (warpsDown * matrixSide),
                                    shape.getSize() /
                                        (warpsAcross * matrixSide)};
  Expr warp = me / MatrixType::warpSize;
  Value factors = e.declareShared(e.getF16Type(), 2 * countStagedHalves(shape));
  Value spilled =
      e.declareShared(e.getF32Type(), warpsDown * warpsAcross * matrixSize);
};
} // namespace

/// A run that is only copied stays a vector of words. Taking its halves apart
/// would wait for the load.
Values MatrixProduct::pack(Values terms) {
  auto load = terms.front().getDefiningOp<LoadOp>();
  if (!load || !llvm::equal(load.getValues(), terms))
    return terms;
  return {LoadWordsOp::create(e, VectorType::get(halfRun / 2, e.getI32Type()),
                              load.getMemory(), load.getIndex())};
}

Values MatrixProduct::cut(Values terms, Expr count) {
  if (terms.size() == halfRun)
    return Product::cut(terms, count);
  Values words = e.disassemble(terms.front());
  for (auto [i, word] : llvm::enumerate(words))
    word = (count > 2 * i + 1)
               .select(word, (count > 2 * i).select(e(word) & 0xffff, 0));
  return {e.assemble(terms.front().getType(), words)};
}

Values MatrixProduct::accumulate(const Sides &sides, Values sums) {
  auto load = [&](unsigned which, uint32_t number, uint32_t level) -> Value {
    const Side &along = sides[which];
    Origin origin = {getStart(warp, which) + number * matrixSide, e.i32(level)};
    return MatrixLoadOp::create(
        e,
        getType(e.getF16Type(), which ? MatrixRole::Right : MatrixRole::Left),
        factors, locateTerm(along, which, origin),
        getLineLength(along) + halfRun,
        /*column_major=*/along.isAlongReduced == (which == 1));
  };
  for (uint32_t level = 0; level < shape.depth; level += matrixSide) {
    Values lefts =
        llvm::map_to_vector<6>(llvm::seq(counts[0]), [&](uint32_t row) {
          return load(0, row, level);
        });
    for (uint32_t column : llvm::seq(counts[1])) {
      Value right = load(1, column, level);
      for (auto [row, left] : llvm::enumerate(lefts)) {
        Value &sum = sums[row * counts[1] + column];
        sum = MatrixMultiplyAddOp::create(e, left, right, sum,
                                          /*is_unsigned=*/false);
      }
    }
  }
  return sums;
}

Product::SumRun MatrixProduct::takeRun(Expr slab, Expr item) {
  Expr index = item * run, whose = index / matrixSize;
  Values sums = LoadOp::create(e, spilled, index, run).getValues();
  if (!resultType.isF32())
    for (Value &sum : sums)
      sum = arith::TruncFOp::create(e, resultType, sum);
  return {getStart(whose, 0) + slab / counts[1] * matrixSide +
              index / matrixSide % matrixSide,
          getStart(whose, 1) + slab % counts[1] * matrixSide +
              index % matrixSide,
          sums};
}

std::unique_ptr<Product> createMatrixProduct(Launch &e, TileShape shape,
                                             Type resultType) {
  return std::make_unique<MatrixProduct>(e, shape, resultType);
}

} // namespace vyre::tensors
