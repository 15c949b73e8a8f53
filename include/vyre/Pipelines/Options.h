//===- Options.h - What changes a pipeline ----------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_OPTIONS_H
#define VYRE_PIPELINES_OPTIONS_H

namespace vyre {

struct PipelineOptions {
  /// If false, as with `-O0`, only the passes that lowering needs are run.
  bool optimize = true;
  /// A Compiler says on standard error what it could not fuse or widen.
  bool printsRemarks = false;
};

} // namespace vyre

#endif // VYRE_PIPELINES_OPTIONS_H
