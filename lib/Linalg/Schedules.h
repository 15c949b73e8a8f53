//===- Schedules.h - How a kernel's invocations share its work --*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_SCHEDULES_H
#define VYRE_LIB_LINALG_SCHEDULES_H

#include "Launch.h"

namespace vyre::tensors {

/// Emits whatever is to be done with the element at a place in row-major order.
using Finish = llvm::function_ref<void(Expr place)>;

// Each schedule calls `finish` for each place, with the results of the
// reductions at hand, and gives the number of workgroups.

/// An invocation for each of `count` places.
Value scheduleEach(Launch &e, Expr count, Finish finish);

/// A team of invocations for each row of `width` places. The reductions all
/// have one result for each row.
Value scheduleRows(Launch &e, llvm::ArrayRef<Reduction *> reductions,
                   Expr width, Finish finish);

/// Into how many pieces each result's terms must be cut for `scheduleRows` to
/// have work for the whole device.
Expr countPieces(Host &host, const Reduction &reduction);

/// A workgroup for each tile of a contraction's results.
Value scheduleTiles(Launch &e, const Reduction &reduction, Finish finish);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_SCHEDULES_H
