//===- Product.h - One tile of a matrix product -----------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_PRODUCT_H
#define VYRE_LIB_LINALG_PRODUCT_H

#include "Schedules.h"

namespace vyre::tensors {

/// One factor of a tile: its rows, or its columns.
struct Side {
  /// Gives the element for a row or a column, and a term. Both exist.
  std::function<Value(Expr index, Expr term)> get;
  /// How many rows or columns there are, and where the tile starts.
  Value count, first;
  /// Neighbouring terms are neighbours in memory.
  bool isAlongReduced;
  /// If set, this puts the terms from `start` on in workgroup memory, in place
  /// of `get`.
  std::function<void(Expr start)> put = nullptr;
};
using Sides = std::array<Side, 2>;

/// Has a workgroup multiply factors that pass through its memory, `depth` terms
/// at a time. A subclass lays that memory out, and holds the sums.
class Product {
public:
  virtual ~Product() = default;

  virtual Values getZeros() = 0;
  /// Adds the tile's products to `sums`. The count of terms is a multiple of
  /// `termPeriod`.
  Values multiply(const Sides &sides, Expr numTerms, uint32_t termPeriod,
                  const Values &sums);

  /// Neighbouring sums in a row, and where in the tile the first is.
  struct SumRun {
    Expr row, column;
    Values sums;
  };
  /// Passes the sums through workgroup memory, a slab at a time, and has each
  /// invocation visit a few runs of them. So one copy of the code that uses a
  /// sum serves them all.
  void drain(const Values &sums, uint32_t runsAtOnce,
             llvm::function_ref<void(llvm::ArrayRef<SumRun>)> visit);

protected:
  Product(Launch &e, TileShape shape, uint32_t runLength)
      : e(e), shape(shape), runLength(runLength) {}

  /// The offset along the side, and the level among the terms, at which one of
  /// the invocation's runs of a factor starts.
  struct Origin {
    Expr offset, level;
  };
  virtual Origin locateRun(const Side &along, Expr item) = 0;
  /// Gives a run that has just been fetched the form in which it is held.
  virtual Values pack(Values terms) { return terms; }
  /// Zeroes a run's terms from `count` on.
  virtual Values cut(Values terms, Expr count);
  virtual void putRun(const Side &along, unsigned which, Origin origin,
                      const Values &terms) = 0;
  virtual Values accumulate(const Sides &sides, Values sums) = 0;
  virtual void spill(const Values &sums, uint32_t slab) = 0;
  virtual SumRun takeRun(Expr slab, Expr item) = 0;

  Launch &e;
  TileShape shape;
  /// Of the runs in which factors are fetched.
  uint32_t runLength;
  uint32_t numSlabs = 0, runsPerSlab = 0;
  Expr me = e(LocalIndexOp::create(e));

private:
  Values fetchRun(const Side &along, Origin origin, Expr start, Expr numTerms);
  void stage(const Sides &sides, Expr start, Expr numTerms, bool isWhole);
};

/// Each invocation has a square of sums in its registers.
class RegisterProduct : public Product {
public:
  RegisterProduct(Launch &e, TileShape shape, const Reduction &reduction);

  Values getZeros() override;

  /// The invocation's place down the tile, or across it.
  Expr getLane(unsigned which);
  /// Where in `shared` a factor's term for a row or a column is.
  Expr locateTerm(unsigned which, Expr level, Expr offset) {
    return level * pitch + offset + which * shape.depth * pitch;
  }
  /// The first element of `shared` that no factor takes.
  uint32_t getSpare() const { return 2 * shape.depth * pitch; }

  Value shared;

private:
  Origin locateRun(const Side &along, Expr item) override;
  void putRun(const Side &along, unsigned which, Origin origin,
              const Values &terms) override;
  Values accumulate(const Sides &sides, Values sums) override;
  void spill(const Values &sums, uint32_t slab) override;
  SumRun takeRun(Expr slab, Expr item) override;

  const Reduction &reduction;
  /// With padding, so that a column is spread over the memory's banks.
  uint32_t pitch = shape.getSize() + run;
  uint32_t numLayers = groupSize / (shape.side * shape.side);
  Expr layer = me / (shape.side * shape.side);
  /// A slab has this many runs from each invocation, one below the other.
  uint32_t slabRuns;
};

/// Each warp has some cooperative matrices of f32 sums. The factors are f16.
std::unique_ptr<Product> createMatrixProduct(Launch &e, TileShape shape,
                                             mlir::Type resultType);
/// The workgroup memory that this takes.
uint32_t countMatrixProductBytes(TileShape shape);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_PRODUCT_H
