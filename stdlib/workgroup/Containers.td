//===- Containers.td - Calls on containers -----------------*- tablegen -*-===//

class Vyre_MemoryOf<int width>
    : Type<And<[Vyre_Memory.predicate,
                CPred<"::vyre::getMemoryElementType($_self).isInteger("
                      # width # ")">]>,
           "a buffer or an array of i" # width>;

def Vyre_IsShared : CPred<[{
  (::llvm::isa<::vyre::ArrayType>($_self)
       ? ::llvm::cast<::vyre::ArrayType>($_self).getSpace() == ::vyre::Space::Workgroup
       : ::vyre::isWritable($_self))}]>;

def Vyre_Items : Arg<Type<And<[Vyre_Memory.predicate, Vyre_IsShared]>,
                          "a workgroup array or a read_write buffer">,
                     "", [MemRead, MemWrite]>;

class Vyre_SharedWords<int length>
    : Type<And<[Vyre_MemoryOf<32>.predicate, Vyre_IsShared, CPred<[{
                (!::llvm::isa<::vyre::ArrayType>($_self) ||
                 ::llvm::cast<::vyre::ArrayType>($_self).getLength() >= }] # length # ")">]>,
           "a workgroup array or a read_write buffer of " # length # " or more i32">;

class Vyre_State<int length = 1>
    : Arg<Vyre_TypeFor<Vyre_SharedWords<length>,
                       "Memory that the kernel declares, zeroed at first; see `stack.push`">,
          "", [MemRead, MemWrite]>;

def Vyre_IsItem : TypesMatchWith<"the item is an element of 'items'", "items", "item",
                                 "::vyre::getMemoryElementType($_self)">;

// Its syntax is its operands, and then the types of those that are memory.
class Vyre_ContainerOp<string name, string expansion, dag memory, dag values,
                       dag outputs, list<Trait> traits = []>
    : Vyre_KernelLibraryOp<"workgroup." # name, "workgroup::" # expansion, traits> {
  defvar all = !con(memory, values);
  let arguments = all;
  let results = outputs;
  let assemblyFormat =
      !interleave(!foreach(i, !range(!size(all)), "$" # !getdagname(all, i)), " `,` ")
      # " attr-dict `:` "
      # !interleave(!foreach(i, !range(!size(memory)),
                             "type($" # !getdagname(memory, i) # ")"), " `,` ");
}

def Vyre_StackPushOp : Vyre_ContainerOp<
    "stack.push", "expandStackPush", (ins Vyre_Items:$items, Vyre_State<>:$state),
    (ins Vyre_Data:$item), (outs I1:$is_pushed), [Vyre_IsItem]> {
  let summary = "Puts an item on a stack, unless it is full";
  let description = [{
    Like every container, a stack is memory that the kernel declares: workgroup
    arrays, or buffers. It is empty when its state is zeroed, so storing zeros
    clears it. Its capacity is the length of `items`, which may be `uninit`. The
    first word of the state of a stack, a queue or an arena is its size.

    Any number of invocations may push at once, and their items arrive in some
    order. Put a barrier between pushes and another invocation's pops.

    ```mlir
    %items = vyre.array uninit : !vyre.array<64 x f32, workgroup>
    %state = vyre.array : !vyre.array<1 x i32, workgroup>
    %ok = vyre.workgroup.stack.push %items, %state, %x
        : !vyre.array<64 x f32, workgroup>, !vyre.array<1 x i32, workgroup>
    ```
  }];
}

def Vyre_StackPopOp : Vyre_ContainerOp<
    "stack.pop", "expandStackPop", (ins Vyre_Items:$items, Vyre_State<>:$state),
    (ins), (outs Vyre_Data:$item, I1:$is_found), [Vyre_IsItem]> {
  let summary = "Takes the newest item of a stack, or gives zeros if it is empty";
  let description = [{
    Any number of invocations may pop at once.

    ```mlir
    %x, %found = vyre.workgroup.stack.pop %items, %state
        : !vyre.array<64 x f32, workgroup>, !vyre.array<1 x i32, workgroup>
    ```
  }];
}

def Vyre_QueuePushOp : Vyre_ContainerOp<
    "queue_fifo.push", "expandQueuePush", (ins Vyre_Items:$items, Vyre_State<2>:$state),
    (ins Vyre_Data:$item), (outs I1:$is_pushed), [Vyre_IsItem]> {
  let summary = "Appends an item to a queue, unless it is full";
  let description = [{
    As `stack.push`, with a state of two words. The items are a ring, so their
    places are used again.

    ```mlir
    %ok = vyre.workgroup.queue_fifo.push %items, %state, %x
        : !vyre.array<64 x f32, workgroup>, !vyre.array<2 x i32, workgroup>
    ```
  }];
}

def Vyre_QueuePopOp : Vyre_ContainerOp<
    "queue_fifo.pop", "expandQueuePop", (ins Vyre_Items:$items, Vyre_State<2>:$state),
    (ins), (outs Vyre_Data:$item, I1:$is_found), [Vyre_IsItem]> {
  let summary = "Takes the oldest item of a queue, or gives zeros if it is empty";
  let description = [{
    Any number of invocations may pop at once.

    ```mlir
    %x, %found = vyre.workgroup.queue_fifo.pop %items, %state
        : !vyre.array<64 x f32, workgroup>, !vyre.array<2 x i32, workgroup>
    ```
  }];
}

def Vyre_PriorityPushOp : Vyre_ContainerOp<
    "queue_priority.push", "expandPriorityPush",
    (ins Vyre_Items:$items, Vyre_State<2>:$state), (ins Vyre_Data:$item, I32:$priority),
    (outs I1:$is_pushed), [Vyre_IsItem]> {
  let summary = "Adds an item to a priority queue, unless it is full";
  let description = [{
    The state has two words for each item. Any number of invocations may push at
    once, each in a time logarithmic in the capacity.

    ```mlir
    %ok = vyre.workgroup.queue_priority.push %items, %state, %x, %priority
        : !vyre.array<64 x f32, workgroup>, !vyre.array<128 x i32, workgroup>
    ```
  }];
}

def Vyre_PriorityPopOp : Vyre_ContainerOp<
    "queue_priority.pop", "expandPriorityPop", (ins Vyre_Items:$items, Vyre_State<2>:$state),
    (ins), (outs Vyre_Data:$item, I32:$priority, I1:$is_found), [Vyre_IsItem]> {
  let summary = "Takes an item of the least priority, or gives zeros if there is none";
  let description = [{
    Priorities are unsigned, and a tie may go either way. **Only one invocation
    may pop between two barriers**, though as often as it likes.

    ```mlir
    %x, %priority, %found = vyre.workgroup.queue_priority.pop %items, %state
        : !vyre.array<64 x f32, workgroup>, !vyre.array<128 x i32, workgroup>
    ```
  }];
}

def Vyre_ArenaAllocateOp : Vyre_ContainerOp<
    "typed_arena.allocate", "expandAllocate", (ins Vyre_Items:$items, Vyre_State<>:$state),
    (ins I32:$count), (outs I32:$first)> {
  let summary = "Reserves consecutive items, and gives the index of the first";
  let description = [{
    It gives 2^32 - 1 if there is no room, and a smaller request may then still
    succeed. Any number of invocations may allocate at once.

    ```mlir
    %first = vyre.workgroup.typed_arena.allocate %nodes, %state, %count
        : !vyre.array<64 x vector<2xi32>, workgroup>, !vyre.array<1 x i32, workgroup>
    ```
  }];
}

class Vyre_MapCallOp<string name, string expansion, dag outputs>
    : Vyre_ContainerOp<"hashmap." # name, expansion,
                       (ins Vyre_State<>:$keys, Vyre_State<>:$present), (ins I32:$key),
                       outputs>;

def Vyre_MapInsertOp
    : Vyre_MapCallOp<"insert", "expandInsert", (outs I32:$slot, I1:$is_new)> {
  let summary = "Gives a key a slot in a hash map";
  let description = [{
    Keep the values, of any type, in arrays as long as `keys`. `present` has a bit
    for each slot; a slot that has none is not used. The last slot is for the key 0,
    so N slots hold N - 1 other keys. The slot is 2^32 - 1 if the map is full, where
    a store is dropped and a load gives 0.

    Any number of invocations may insert at once; of those that add one key, just
    one gets `is_new`. Which slot a key gets depends on their order.

    ```mlir
    %slot, %new = vyre.workgroup.hashmap.insert %keys, %present, %key
        : !vyre.array<256 x i32, workgroup>, !vyre.array<8 x i32, workgroup>
    %seen = vyre.atomic add %counts[%slot], %one : !vyre.array<256 x i32, workgroup>
    ```
  }];
}

def Vyre_MapFindOp : Vyre_MapCallOp<"find", "expandFindKey", (outs I32:$slot)> {
  let summary = "The slot of a key, or 2^32 - 1";
  let description = [{
    Any number of invocations may search at once. Put a barrier between that and
    insertions or erasures.

    ```mlir
    %slot = vyre.workgroup.hashmap.find %keys, %present, %key
        : !vyre.array<256 x i32, workgroup>, !vyre.array<8 x i32, workgroup>
    ```
  }];
}

def Vyre_MapEraseOp : Vyre_MapCallOp<"erase", "expandErase", (outs I1:$is_erased)> {
  let summary = "Removes a key";
  let description = [{
    Any number of invocations may erase at once; of those that remove one key,
    just one is told so. The slot stays that key's until the map is cleared.

    ```mlir
    %erased = vyre.workgroup.hashmap.erase %keys, %present, %key
        : !vyre.array<256 x i32, workgroup>, !vyre.array<8 x i32, workgroup>
    ```
  }];
}

def Vyre_InternOp : Vyre_ContainerOp<
    "string_interner.intern", "expandIntern",
    (ins Vyre_State<>:$table, Arg<Vyre_MemoryOf<8>, "", [MemRead]>:$text,
         Arg<Vyre_MemoryOf<32>, "", [MemRead]>:$offsets),
    (ins I32:$index), (outs I32:$slot, I1:$is_new)> {
  let summary = "Gives equal strings one slot, and others different ones";
  let description = [{
    The string is the bytes of `text` from `offsets[index]` to `offsets[index + 1]`,
    which must not change while the table is in use. The slot is 2^32 - 1 if the
    table is full or there is no such string.

    Any number of invocations may intern at once; of those that add one string,
    just one gets `is_new`. After a barrier, `table[slot]` is one more than the
    least index that was given the slot, whatever their order was.

    ```mlir
    %slot, %new = vyre.workgroup.string_interner.intern %table, %text, %offsets, %i
        : !vyre.array<256 x i32, workgroup>, !vyre.buffer<i8>, !vyre.buffer<i32>
    ```
  }];
}

def Vyre_StepOp : Vyre_ContainerOp<
    "state_machine.step", "expandStep",
    (ins Vyre_State<>:$state, Arg<Vyre_MemoryOf<32>, "", [MemRead]>:$transitions),
    (ins I32:$event_count, I32:$event), (outs I32:$from, I32:$to, I1:$is_taken)> {
  let summary = "Moves a state by an event";
  let description = [{
    `transitions` has a row of `event_count` next states for each state. If the
    event or the next state is out of range, the state stays. Any number of
    invocations may step at once, and their steps happen one after another in
    some order.

    ```mlir
    %from, %to, %taken = vyre.workgroup.state_machine.step %state, %table, %events, %e
        : !vyre.array<1 x i32, workgroup>, !vyre.array<6 x i32, constant>
    ```
  }];
}

def Vyre_FindRootOp : Vyre_ContainerOp<
    "union_find.find", "expandFindRoot", (ins Vyre_State<>:$sets), (ins I32:$element),
    (outs I32:$root)> {
  let summary = "The root of an element's set, or 2^32 - 1 if it is out of range";
  let description = [{
    `sets` has a word for each element. Any number of invocations may find and
    unite at once, but a root is final only after a barrier.

    ```mlir
    %root = vyre.workgroup.union_find.find %sets, %a : !vyre.array<64 x i32, workgroup>
    ```
  }];
}

def Vyre_UniteOp : Vyre_ContainerOp<
    "union_find.unite", "expandUnite", (ins Vyre_State<>:$sets), (ins I32:$a, I32:$b),
    (outs I1:$is_joined)> {
  let summary = "Joins the sets of two elements, if they differ";
  let description = [{
    Unions are by rank, and the lower root wins a tie. Nothing happens if an
    element is out of range. Any number of invocations may unite at once: the sets
    are then the same in every run, though their roots may not be.

    ```mlir
    %joined = vyre.workgroup.union_find.unite %sets, %a, %b
        : !vyre.array<64 x i32, workgroup>
    ```
  }];
}
