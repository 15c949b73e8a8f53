//===- Uniformity.h - What differs within a workgroup -----------*- C++ -*-===//

#ifndef VYRE_ANALYSIS_UNIFORMITY_H
#define VYRE_ANALYSIS_UNIFORMITY_H

#include "mlir/Analysis/DataFlowFramework.h"

namespace vyre {

/// Whether a value may differ between the invocations of a workgroup that
/// compute it together, and the first reason that was found. An array varies if
/// what it holds does.
class Variation : public mlir::AnalysisState {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Variation)
  using AnalysisState::AnalysisState;

  struct Cause {
    /// Another value that varies. Null if the variation starts with this one.
    mlir::Value source = nullptr;
    /// If `source` acts as a condition, the `scf` op that tests it.
    mlir::Operation *branch = nullptr;
  };

  const std::optional<Cause> &getCause() const { return cause; }
  mlir::ChangeResult markVarying(Cause reason);
  void print(llvm::raw_ostream &os) const override;

private:
  std::optional<Cause> cause;
};

/// Gives each value of a kernel a Variation. The kernel must be flat: without
/// calls, variables or any control flow but `scf.if`, `scf.for` and
/// `scf.while`. So a helper is judged anew at each call, and a variable at each
/// read.
class UniformityAnalysis : public mlir::DataFlowAnalysis {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UniformityAnalysis)
  using DataFlowAnalysis::DataFlowAnalysis;

  mlir::LogicalResult initialize(mlir::Operation *kernel) override;
  mlir::LogicalResult visit(mlir::ProgramPoint *point) override;

private:
  /// Makes `to` vary if its cause does, now or when that is found out.
  void flow(mlir::ProgramPoint *point, Variation::Cause from, mlir::Value to);
};

/// Why `value` may vary, once `solver` has run a UniformityAnalysis.
std::optional<Variation::Cause> findVariation(mlir::DataFlowSolver &solver,
                                              mlir::Value value);

/// The conditions that decide whether `op` runs, from the innermost out.
llvm::SmallVector<Variation::Cause> getConditions(mlir::Operation *op);

} // namespace vyre

#endif // VYRE_ANALYSIS_UNIFORMITY_H
