//===- Workgroup.h - Runs instructions --------------------------*- C++ -*-===//

#ifndef VYRE_LIB_INTERPRETER_WORKGROUP_H
#define VYRE_LIB_INTERPRETER_WORKGROUP_H

#include "Dispatch.h"

namespace vyre::interpreter {

class Workgroup {
public:
  /// `place` counts the grid's workgroups, with x running fastest.
  Workgroup(Dispatch &work, uint32_t place);

  /// Lets one subgroup run for a while.
  mlir::LogicalResult takeTurn();
  bool hasEnded() const { return runnable.empty(); }

private:
  /// A bit for each lane.
  using Mask = __uint128_t;

  struct Parking {
    Mask lanes = 0;
    /// If these lanes have left a loop, the trips that the remaining lanes have
    /// made of it.
    uint32_t trips = 0;
  };

  struct Subgroup {
    uint32_t firstInvocation;
    Mask existing, active;
    uint32_t next = 0;
    std::vector<uint64_t> registers = {};
    std::vector<Parking> slots = {};
    /// The barrier that it waits at.
    const Barrier *barrier = nullptr;
  };

  /// What follows an instruction.
  enum class Step { GoOn, EndTurn, Fail };

  uint64_t *getLanes(Register number) {
    return &subgroup->registers[size_t(number) * numLanes];
  }
  template <typename Visitor>
  void forEachActiveLane(Visitor visit);

  Step execute(const Constant &constant);
  Step execute(const Compute &compute);
  Step execute(const Query &query);
  Step execute(const Length &length);
  Step execute(const Assign &assign);
  Step execute(const Declare &declare);
  Step execute(const Touch &touch);
  Step execute(const Combine &combine);
  Step execute(const Shuffle &shuffle);
  Step execute(const Ballot &ballot);
  Step execute(const Barrier &barrier);
  Step execute(const Fence &fence);
  Step execute(const Report &report);
  Step execute(const Split &split);
  Step execute(const Park &park);
  Step execute(const Resume &resume);
  Step execute(const Repeat &repeat);

  /// One lane's part of an access.
  struct Run {
    const MemoryAccess &access;
    View &view;
    uint32_t lane;
    Event event;
    /// The first element, where that is in the memory, and how many from there
    /// on are in bounds.
    uint32_t index, position, count;
  };
  mlir::LogicalResult load(const Run &run);
  mlir::LogicalResult store(const Run &run);
  mlir::LogicalResult update(const Run &run);
  /// Checks the run for races and for elements that were never written.
  mlir::LogicalResult check(const Run &run, Effect effect, bool reads);
  void reportStray(const Run &run);
  mlir::LogicalResult reportRace(const Run &run, uint32_t element,
                                 const Event &earlier);
  std::string describeWorkgroup(uint32_t number) const;
  std::string describe(const Event &event) const;

  /// Lets the subgroups go on, once none can run.
  mlir::LogicalResult passBarrier();

  Dispatch &work;
  Machine &machine;
  const Code &code;
  uint32_t place, numLanes, numInvocations;
  Order order;
  std::forward_list<View> arrays;
  /// For each of the code's memories.
  std::vector<View *> views;
  std::vector<Subgroup> subgroups;
  std::vector<Subgroup *> runnable;
  /// The one whose turn it is.
  Subgroup *subgroup = nullptr;
  uint64_t numSteps = 0, lastStepOfTurn = 0;
  std::vector<char> staging;
};

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_WORKGROUP_H
