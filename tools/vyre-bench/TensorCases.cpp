//===- TensorCases.cpp - Functions on tensors of static shape -------------===//
//
// A matrix's rows repeat, so that the host has few results to work out.
//
//===----------------------------------------------------------------------===//

#include "Case.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

using Floats = std::vector<float>;

/// No tile's size is a multiple of it.
constexpr uint64_t rowPeriod = 61;

/// From -2 to 2, so that their sums are exact in any order.
static Floats drawWholeNumbers(uint64_t count) {
  Floats numbers;
  for (uint8_t byte : makeRandomBytes(count))
    numbers.push_back(byte % 5 - 2);
  return numbers;
}

static Bytes toHalves(const Floats &numbers) {
  std::vector<uint16_t> halves;
  for (float number : numbers) {
    APFloat half(number);
    bool isInexact = false;
    half.convert(APFloat::IEEEhalf(), APFloat::rmTowardZero, &isInexact);
    halves.push_back(half.bitcastToAPInt().getZExtValue());
  }
  return toBytes(halves);
}

static Bytes repeatRows(const Bytes &period, uint64_t numRows) {
  return repeatToSize(period, period.size() / rowPeriod * numRows);
}

//===----------------------------------------------------------------------===//
// Matrix products
//===----------------------------------------------------------------------===//

/// 0, 1 and 2 are the sizes, 3 is the factors' type, and 4 is the result.
constexpr const char *productFunction = R"mlir(
!a = tensor<{0}x{1}x{3}>
!b = tensor<{1}x{2}x{3}>
!c = tensor<{0}x{2}xf32>
func.func @product(%a: !a, %b: !b, %bias: tensor<{2}xf32>) -> !c {{
  %zeros = arith.constant dense<0.0> : !c
  %plain = linalg.matmul ins(%a, %b : !a, !b) outs(%zeros : !c) -> !c
  %biases = linalg.broadcast ins(%bias : tensor<{2}xf32>) outs(%zeros : !c) dimensions = [0]
  %biased = arith.addf %plain, %biases : !c
  %rectified = arith.maximumf %biased, %zeros : !c
  return {4} : !c
}
)mlir";

namespace {
struct ProductJob {
  /// With inputs of 1 GiB.
  std::array<uint64_t, 3> sizes;
  bool hasHalves, isLayer;
};
} // namespace

template <ProductJob job>
static Expected<Workload> prepareProduct(const Setting &setting) {
  double scale = std::sqrt(std::ldexp(setting.size, -30));
  auto getSize = [&](unsigned axis) -> uint64_t {
    return std::ceil(job.sizes[axis] * scale);
  };
  uint64_t height = getSize(0), depth = getSize(1), width = getSize(2);
  Floats a = drawWholeNumbers(rowPeriod * depth),
         b = drawWholeNumbers(depth * width), bias = drawWholeNumbers(width),
         c(rowPeriod * width);
  for (uint64_t row = 0; row < rowPeriod; ++row)
    for (uint64_t term = 0; term < depth; ++term)
      for (uint64_t column = 0; column < width; ++column)
        c[row * width + column] +=
            a[row * depth + term] * b[term * width + column];
  for (uint64_t place = 0; job.isLayer && place < c.size(); ++place)
    c[place] = std::max(0.F, c[place] + bias[place % width]);

  auto store = job.hasHalves ? toHalves : toBytes<float>;
  Workload work;
  work.units = 2 * height * depth * width;
  work.add("arg0", repeatRows(store(a), height));
  work.add("arg1", store(b));
  work.add("arg2", toBytes(bias));
  work.expect("result0", repeatRows(toBytes(c), height));
  return compileProgram(setting,
                        formatv(false, productFunction, height, depth, width,
                                job.hasHalves ? "f16" : "f32",
                                job.isLayer ? "%rectified" : "%plain")
                            .str(),
                        std::move(work));
}

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

/// 0 and 1 are the sizes, 2 is the body, and 3 is the type of its `%y`.
constexpr const char *rowFunction = R"mlir(
!all = tensor<{0}x{1}xf32>
!column = tensor<{0}xf32>
!row = tensor<{1}xf32>
func.func @rows(%x: !all, %vector: !row) -> {3} {{
  %column = arith.constant dense<0.0> : !column
  %row = arith.constant dense<0.0> : !row
  %counts = arith.constant dense<{1}.0> : !column
  {2}
  return %y : {3}
}
)mlir";

namespace {
struct RowJob {
  const char *body, *resultType;
  /// Appends one row's results. If there is none, the columns are added up.
  void (*compute)(ArrayRef<float> row, ArrayRef<float> vector, Floats &results);
};
} // namespace

static double addUp(const auto &numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.);
}

constexpr RowJob matrixByVector = {
    "%y = linalg.matvec ins(%x, %vector : !all, !row) outs(%column : !column) "
    "-> !column",
    "!column",
    [](ArrayRef<float> row, ArrayRef<float> vector, Floats &results) {
      results.push_back(
          std::inner_product(row.begin(), row.end(), vector.begin(), 0.));
    }};

constexpr RowJob rowSums = {
    "%y = linalg.reduce {arith.addf} ins(%x : !all) outs(%column : !column) "
    "dimensions = [1]",
    "!column", [](ArrayRef<float> row, ArrayRef<float>, Floats &results) {
      results.push_back(addUp(row));
    }};

constexpr RowJob columnSums = {"%y = linalg.reduce {arith.addf} ins(%x : !all) "
                               "outs(%row : !row) dimensions = [0]",
                               "!row", nullptr};

constexpr RowJob softmax = {
    "%y = linalg.softmax dimension(1) ins(%x : !all) outs(%x : !all) -> !all",
    "!all", [](ArrayRef<float> row, ArrayRef<float>, Floats &results) {
      auto powers = map_range(row, [](double x) { return std::exp(x); });
      for (double sum = addUp(powers); double power : powers)
        results.push_back(power / sum);
    }};

constexpr RowJob layerNorm = {
    R"mlir(
  %sums = linalg.reduce {arith.addf} ins(%x : !all) outs(%column : !column) dimensions = [1]
  %mean = arith.divf %sums, %counts : !column
  %means = linalg.broadcast ins(%mean : !column) outs(%x : !all) dimensions = [1]
  %centred = arith.subf %x, %means : !all
  %squares = arith.mulf %centred, %centred : !all
  %spread = linalg.reduce {arith.addf} ins(%squares : !all) outs(%column : !column) dimensions = [1]
  %variance = arith.divf %spread, %counts : !column
  %tiny = arith.constant dense<1.0e-5> : !column
  %positive = arith.addf %variance, %tiny : !column
  %scale = math.rsqrt %positive : !column
  %scales = linalg.broadcast ins(%scale : !column) outs(%x : !all) dimensions = [1]
  %weights = linalg.broadcast ins(%vector : !row) outs(%x : !all) dimensions = [0]
  %normal = arith.mulf %centred, %scales : !all
  %y = arith.mulf %normal, %weights : !all)mlir",
    "!all", [](ArrayRef<float> row, ArrayRef<float> vector, Floats &results) {
      double mean = addUp(row) / row.size();
      auto squares =
          map_range(row, [&](double x) { return std::pow(x - mean, 2); });
      double deviation = std::sqrt(addUp(squares) / row.size() + 1e-5);
      for (auto [x, weight] : zip_equal(row, vector))
        results.push_back((x - mean) / deviation * weight);
    }};

template <const RowJob &job>
static Expected<Workload> prepareRows(const Setting &setting) {
  uint64_t count = setting.size / sizeof(float),
           width = std::min<uint64_t>(count, 4096), height = count / width;
  Floats x = drawWholeNumbers(rowPeriod * width),
         vector = drawWholeNumbers(width), results(job.compute ? 0 : width);
  for (uint64_t number = 0; number < rowPeriod; ++number) {
    ArrayRef row = ArrayRef(x).slice(number * width, width);
    if (job.compute)
      job.compute(row, vector, results);
    else
      for (auto [sum, term] : zip_equal(results, row))
        sum += term * divideCeil(height - std::min(height, number), rowPeriod);
  }
  Workload work;
  work.tolerance = 1e-5;
  work.add("arg0", repeatRows(toBytes(x), height));
  work.add("arg1", toBytes(vector));
  work.expect("result0", job.compute ? repeatRows(toBytes(results), height)
                                     : toBytes(results));
  work.units = work.countBytes();
  return compileProgram(
      setting,
      formatv(false, rowFunction, height, width, job.body, job.resultType)
          .str(),
      std::move(work));
}

std::vector<Case> bench::getTensorCases() {
  constexpr std::array<uint64_t, 3> cube = {4096, 4096, 4096};
  return {{"matmul", "FLOP", prepareProduct<{cube, false, false}>},
          {"matmul_f16", "FLOP", prepareProduct<{cube, true, false}>},
          {"matmul_layer", "FLOP",
           prepareProduct<{{1000, 777, 3001}, false, true}>},
          {"matvec", "B", prepareRows<matrixByVector>},
          {"row_sums", "B", prepareRows<rowSums>},
          {"column_sums", "B", prepareRows<columnSums>},
          {"softmax", "B", prepareRows<softmax>},
          {"layer_norm", "B", prepareRows<layerNorm>}};
}
