//===- StateMachine.cpp - A state that events move ------------------------===//

#include "vyre/Blocks/Containers.h"

namespace vyre::dsl {

StateMachine::Step StateMachine::step(U32 event) const {
  U32 numStates = transitions.length() / numEvents;
  Var<U32> from = state.atomicLoad(0), to;
  Var<Bool> isTaken;
  Loop([&] {
    U32 next = transitions[from * numEvents + event];
    isTaken =
        state.length() != 0 && event < numEvents && max(next, from) < numStates;
    to = select(isTaken, next, from);
    U32 found = state.compareExchange(0, from, to);
    If(found == from, [] { Break(); });
    from = found;
  });
  return {from, to, isTaken};
}

} // namespace vyre::dsl
