//===- VectorAccesses.cpp - Loads and stores of vectors -------------------===//
//
// Upstream's lowerings of these ops give a branch for every lane, or go through
// memrefs of vectors. Here a row whose lanes are all wanted stays one run.
//
//===----------------------------------------------------------------------===//

#include "Import.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

namespace {
/// Where each lane of a vector is in memory, and whether it is accessed.
class LaneAccess {
public:
  LaneAccess(Emitter &e, const View &view, VectorType type, ValueRange indices)
      : e(e), view(view), type(type), indices(indices),
        positions(type.getNumElements(), locate(e, view, indices)),
        conditions(positions.size(), e.i1(true)) {}

  /// Has the vector's dimension `dimension` run along the memref's `axis`.
  void follow(unsigned dimension, unsigned axis, bool isInBounds = true);
  /// Has its dimensions run along the memref's last ones.
  void followLastAxes();
  void followTransfer(VectorTransferOpInterface op);
  /// Adds to each lane's index along the last axis.
  void displace(ValueRange distances);
  /// Has each lane follow the last one that is accessed.
  void compress();
  void mask(Value mask);

  /// `others` is a vector or a scalar, for the lanes that are not accessed.
  Value read(Value others);
  void write(Value vector);

private:
  int64_t getCoordinate(size_t lane, unsigned dimension) const {
    return lane / llvm::product_of(type.getShape().drop_front(dimension + 1)) %
           type.getDimSize(dimension);
  }
  Value wantsAll(size_t first, size_t count);
  Values readRun(size_t first, size_t count, ArrayRef<Value> others);
  void writeRun(size_t first, ArrayRef<Value> lanes);

  Emitter &e;
  const View &view;
  VectorType type;
  ValueRange indices;
  Values positions, conditions;
  /// So many lanes at a time are consecutive in memory.
  size_t runLength = 1;
};
} // namespace

void LaneAccess::follow(unsigned dimension, unsigned axis, bool isInBounds) {
  if (dimension + 1 == type.getRank() &&
      matchPattern(view.strides[axis], m_One()))
    runLength = type.getShape().back();
  Expr stride = e(view.strides[axis]) * view.getUnitsPerElement(),
       start = convert(e, indices[axis], e.getI64Type()),
       size = e(view.sizes[axis]).resize(64);
  for (size_t lane : llvm::seq(positions.size())) {
    int64_t step = getCoordinate(lane, dimension);
    positions[lane] = e(positions[lane]) + stride * step;
    if (!isInBounds)
      conditions[lane] = (start + step < size) & conditions[lane];
  }
}

void LaneAccess::followLastAxes() {
  unsigned rank = type.getRank(), axes = indices.size();
  for (unsigned fromEnd = 1; fromEnd <= std::min(rank, axes); ++fromEnd)
    follow(rank - fromEnd, axes - fromEnd);
  // A memref with no axes has a vector's lanes from its one element on.
  if (axes == 0)
    for (auto [lane, position] : llvm::enumerate(positions))
      position = e(position) + lane * view.getUnitsPerElement();
}

void LaneAccess::followTransfer(VectorTransferOpInterface op) {
  // The mask has no dimension for a broadcast, and the rest in the memref's
  // order.
  SmallVector<std::pair<unsigned, unsigned>> masked;
  for (auto [dimension, result] :
       llvm::enumerate(op.getPermutationMap().getResults())) {
    if (auto axis = dyn_cast<AffineDimExpr>(result)) {
      follow(dimension, axis.getPosition(), op.isDimInBounds(dimension));
      masked.emplace_back(axis.getPosition(), dimension);
    }
  }
  if (!op.getMask())
    return;
  llvm::sort(masked);
  Values bits = getLanes(e, op.getMask());
  for (auto [lane, condition] : llvm::enumerate(conditions)) {
    int64_t bit = 0;
    for (unsigned dimension : llvm::make_second_range(masked))
      bit = bit * type.getDimSize(dimension) + getCoordinate(lane, dimension);
    condition = e(bits[bit]) & condition;
  }
}

void LaneAccess::displace(ValueRange distances) {
  Expr stride = (view.strides.empty() ? e.i32(1) : e(view.strides.back())) *
                view.getUnitsPerElement();
  for (auto [position, distance] : llvm::zip_equal(positions, distances))
    position = e(position) + toI32(e, distance) * stride;
}

void LaneAccess::compress() {
  Values distances = {e.i32(0)};
  for (Value isAccessed : llvm::drop_end(conditions))
    distances.push_back(e(distances.back()) + e(isAccessed).resize(32));
  displace(distances);
}

void LaneAccess::mask(Value mask) { conditions = getLanes(e, mask); }

Value LaneAccess::wantsAll(size_t first, size_t count) {
  Expr all = e.i1(true);
  for (Value condition : ArrayRef(conditions).slice(first, count))
    all = e(condition) & all;
  return all;
}

Values LaneAccess::readRun(size_t first, size_t count, ArrayRef<Value> others) {
  return e.ifElse(
      wantsAll(first, count),
      [&] { return load(e, view, positions[first], count); },
      [&] {
        if (count == 1)
          return Values{others[first]};
        Values lanes;
        for (size_t lane : llvm::seq(first, first + count))
          lanes.append(readRun(lane, 1, others));
        return lanes;
      });
}

Value LaneAccess::read(Value others) {
  Values lanes, fallback = others ? getLanes(e, others) : Values{nullptr};
  fallback.resize(positions.size(), Value(fallback.front()));
  while (lanes.size() < positions.size())
    lanes.append(readRun(lanes.size(), runLength, fallback));
  return e.assemble(type, lanes);
}

void LaneAccess::writeRun(size_t first, ArrayRef<Value> lanes) {
  e.ifElse(
      wantsAll(first, lanes.size()),
      [&] {
        store(e, view, positions[first], lanes);
        return Values();
      },
      [&] {
        for (size_t i = 0; lanes.size() > 1 && i < lanes.size(); ++i)
          writeRun(first + i, lanes[i]);
        return Values();
      });
}

void LaneAccess::write(Value vector) {
  Values lanes = getLanes(e, vector);
  for (size_t first = 0; first < lanes.size(); first += runLength)
    writeRun(first, ArrayRef(lanes).slice(first, runLength));
}

bool importer::isVectorAccess(Operation *op) {
  using namespace vector;
  return isa<CompressStoreOp, ExpandLoadOp, GatherOp, vector::LoadOp,
             MaskedLoadOp, MaskedStoreOp, ScatterOp, vector::StoreOp,
             VectorTransferOpInterface>(op);
}

LogicalResult importer::lowerVectorAccess(Operation *op, const View &view) {
  using namespace vector;
  Emitter e(op);
  if (isa<VectorType>(view.element))
    return op->emitOpError("in a kernel needs a memref of scalars, or else "
                           "must be a plain access to one element");
  auto read = [&](LaneAccess &access, Value others) {
    op->getResult(0).replaceAllUsesWith(access.read(others));
  };
  // Each of these has `finish` read or write the lanes.
  auto accessRows = [&](auto known, auto finish) {
    LaneAccess access(e, view, known.getVectorType(), known.getIndices());
    if (!isa<CompressStoreOp, ExpandLoadOp>(op))
      access.followLastAxes();
    if constexpr (requires { known.getMask(); })
      access.mask(known.getMask());
    if (isa<CompressStoreOp, ExpandLoadOp>(op))
      access.compress();
    finish(access);
  };
  auto accessScattered = [&](auto known, auto finish) {
    LaneAccess access(e, view, known.getVectorType(), known.getOffsets());
    access.displace(getLanes(e, known.getIndices()));
    access.mask(known.getMask());
    finish(access);
  };
  TypeSwitch<Operation *>(op)
      .Case([&](vector::LoadOp plain) {
        accessRows(plain, [&](LaneAccess &lanes) { read(lanes, nullptr); });
      })
      .Case<ExpandLoadOp, MaskedLoadOp>([&](auto masked) {
        accessRows(masked, [&](LaneAccess &lanes) {
          read(lanes, masked.getPassThru());
        });
      })
      .Case<CompressStoreOp, MaskedStoreOp, vector::StoreOp>([&](auto write) {
        accessRows(write, [&](LaneAccess &lanes) {
          lanes.write(write.getValueToStore());
        });
      })
      .Case([&](GatherOp gather) {
        accessScattered(gather, [&](LaneAccess &lanes) {
          read(lanes, gather.getPassThru());
        });
      })
      .Case([&](ScatterOp scatter) {
        accessScattered(scatter, [&](LaneAccess &lanes) {
          lanes.write(scatter.getValueToStore());
        });
      })
      .Case([&](VectorTransferOpInterface transfer) {
        LaneAccess lanes(e, view, transfer.getVectorType(),
                         transfer.getIndices());
        lanes.followTransfer(transfer);
        if (auto source = dyn_cast<TransferReadOp>(op))
          read(lanes, source.getPadding());
        else
          lanes.write(transfer.getVector());
      });
  return success();
}
