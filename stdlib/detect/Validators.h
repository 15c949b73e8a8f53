//===- Validators.h - The tests that follow a match -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DETECT_VALIDATORS_H
#define VYRE_STDLIB_DETECT_VALIDATORS_H

#include "Detectors.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::detect {

/// Each reads at most a few hundred bytes, however long the match is.
dsl::Bool validate(Validator validator, dsl::Bytes text, dsl::Range match,
                   dsl::U32 plain);

} // namespace vyre::detect

#endif // VYRE_STDLIB_DETECT_VALIDATORS_H
