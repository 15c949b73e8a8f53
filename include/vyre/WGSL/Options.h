//===- Options.h - How to import a WGSL shader ------------------*- C++ -*-===//

#ifndef VYRE_WGSL_OPTIONS_H
#define VYRE_WGSL_OPTIONS_H

#include <map>
#include <string>

namespace vyre {

struct ShaderOptions {
  /// The one compute entry point to import. If it is empty, all of them are.
  std::string entry = {};
  /// A value for each `override`, by its name or its `@id`. A value is written
  /// as a WGSL literal, which may have a sign.
  std::map<std::string, std::string> overrides = {};
  /// Give floats vyre's defined results, not the driver's faster ones.
  bool exactFloats = false;
};

} // namespace vyre

#endif // VYRE_WGSL_OPTIONS_H
