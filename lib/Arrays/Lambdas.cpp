//===- Lambdas.cpp - The builder's code on arrays -------------------------===//

#include "Session.h"
#include "vyre/Builder/Module.h"
#include "vyre/Builder/Regions.h"
#include "vyre/Registration.h"

namespace vyre::arrays::core {

/// Calls `visit` with a null pointer to the builder's scalar for `type`.
template <typename Visit>
static void visitScalar(DType type, Visit visit) {
  [&]<typename... Ts>() {
    ((DType::of<Ts>() == type ? visit(static_cast<dsl::Scalar<Ts> *>(nullptr))
                              : void()),
     ...);
  }.template
  operator()<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
             int64_t, uint64_t, dsl::Half, float, double>();
}

using Body = std::function<dsl::AnyArray(std::span<const dsl::AnyArray>)>;

/// Only running a lambda tells what it computes, so its IR is its key.
static Elements runBuilt(const std::vector<Elements> &inputs, DType result,
                         const Body &body) {
  dsl::Module module(registerVyreDialects);
  module.program("array", [&](dsl::EntryProgram &p) {
    std::vector<dsl::AnyArray> buffers;
    for (const Elements &input : inputs)
      visitScalar(input.getType(), [&]<typename T>(T *) {
        buffers.push_back(p.input<T>("arg" + std::to_string(buffers.size())));
      });
    p.output("result", body(buffers));
  });
  std::string errors;
  std::optional<std::string> text =
      module.print(errors, /*withLocations=*/false);
  if (!text)
    throw Error(errors);
  Session &session = inputs.front().node->session;
  Session::Lock lock = session.lock();
  std::vector<engine::Argument> arguments;
  arguments.reserve(inputs.size());
  for (const Elements &input : inputs)
    arguments.push_back(session.pass(*input.node));
  return session.adopt(
      result, session.run(*text, [&] { return *text; }, std::move(arguments)));
}

Elements transform(const std::vector<Elements> &inputs, DType result,
                   const Kernel &function) {
  if (inputs.empty() ||
      !llvm::all_equal(llvm::map_range(inputs, std::mem_fn(&Elements::size))))
    throw Error("a transform needs arrays of one length");
  return runBuilt(inputs, result, [&](std::span<const dsl::AnyArray> buffers) {
    return dsl::mapElements(buffers, function);
  });
}

Elements combine(const Elements &x, const Kernel &identity,
                 const Kernel &combiner, bool isRunning) {
  return runBuilt(
      {x}, x.getType(), [&](std::span<const dsl::AnyArray> buffers) {
        return dsl::combineElements(isRunning ? "scan" : "reduce",
                                    buffers.front(), identity, combiner);
      });
}

Elements multiplyRunning(const Elements &x) {
  std::optional<Elements> products;
  visitScalar(x.getType(), [&]<typename T>(T *) {
    if constexpr (!std::same_as<T, dsl::Bool>)
      products = combine(
          x, [](auto) { return T(1).toValue(); },
          [](std::span<const dsl::Value> pair) {
            return (T::fromValue(pair[0]) * T::fromValue(pair[1])).toValue();
          },
          /*isRunning=*/true);
  });
  if (!products)
    throw Error("Booleans have no product");
  return *products;
}

} // namespace vyre::arrays::core
