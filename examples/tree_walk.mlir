// Lists a tree's nodes in post-order, with an explicit stack in workgroup memory.
//
//   vyre-run examples/tree_walk.mlir --grid 1 --input options=0,256 \
//     --input offsets=0,2,3,3,3 --input children=1,2,3 --size order=4 --size status=2
//
// The children of node n are children[offsets[n]] up to children[offsets[n + 1]].
// `status` starts zeroed, and ends as a code and the number of nodes listed:
//   0  success
//   1  a node is out of range
//   2  the stack is full, which is also how a cycle ends
//   5  `order` is full

!options = !vyre.struct<root: i32, max_stack: i32>
// A node is on the stack twice: to be entered, and later to be left.
!visit = !vyre.struct<node: i32, leaving: i1>
!stack = !vyre.array<256 x !visit, workgroup>
!input = !vyre.buffer<i32>
!output = !vyre.buffer<i32, read_write>

vyre.kernel @tree_walk(%options: !vyre.buffer<!options, uniform>,
                       %offsets: !input, %children: !input,
                       %order: !output, %status: !output) workgroup_size(1) {
  %false = arith.constant false
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %code_slot = arith.constant 0 : i32
  %count_slot = arith.constant 1 : i32
  %bad_node = arith.constant 1 : i32
  %stack_full = arith.constant 2 : i32
  %order_full = arith.constant 5 : i32

  %given = vyre.load %options[%zero] : !vyre.buffer<!options, uniform>
  %root = vyre.extract %given["root"] : !options
  %max_stack = vyre.extract %given["max_stack"] : !options
  %num_offsets = vyre.length %offsets : !input
  %num_children = vyre.length %children : !input
  %capacity = vyre.length %order : !output
  %num_nodes = vyre.call @one_less(%num_offsets) : (i32) -> i32

  // The stack holds fewer than `max_stack` visits.
  %stack = vyre.array uninit : !stack
  %slots = vyre.length %stack : !stack
  %allowed = arith.minui %max_stack, %slots : i32
  %room = vyre.call @one_less(%allowed) : (i32) -> i32
  %enter_root = vyre.pack %root, %false : !visit
  vyre.store %enter_root, %stack[%zero] : !stack
  %height = vyre.var %one : i32

  vyre.loop {
    %pending = vyre.get %height : i32
    %finished = arith.cmpi eq, %pending, %zero : i32
    vyre.if %finished { vyre.break }

    %top = arith.subi %pending, %one : i32
    %visit = vyre.load %stack[%top] : !stack
    %node = vyre.extract %visit["node"] : !visit
    %leaving = vyre.extract %visit["leaving"] : !visit

    vyre.if %leaving {
      %listed = vyre.atomic_load %status[%count_slot] : !output
      %no_space = arith.cmpi uge, %listed, %capacity : i32
      vyre.if %no_space {
        vyre.atomic_store %order_full, %status[%code_slot] : !output
        vyre.return
      }
      %place = vyre.atomic add %status[%count_slot], %one : !output
      vyre.store %node, %order[%place] : !output
      vyre.set %height, %top : i32
      vyre.continue
    }

    %missing = arith.cmpi uge, %node, %num_nodes : i32
    vyre.if %missing {
      vyre.atomic_store %bad_node, %status[%code_slot] : !output
      vyre.return
    }

    // Keep the node where it is, and pile its children on it, the first on top.
    %leave = vyre.insert %true, %visit["leaving"] : i1 into !visit
    vyre.store %leave, %stack[%top] : !stack
    %begin, %end = vyre.load %offsets[%node] : !input
    %clamped_end = arith.minui %end, %num_children : i32
    %cursor = vyre.var %clamped_end : i32
    vyre.loop {
      %used = vyre.get %height : i32
      %overflowed = arith.cmpi ugt, %used, %room : i32
      vyre.if %overflowed {
        vyre.atomic_store %stack_full, %status[%code_slot] : !output
        vyre.return
      }
      %after = vyre.get %cursor : i32
      %all_pushed = arith.cmpi ule, %after, %begin : i32
      vyre.if %all_pushed { vyre.break }

      %edge = arith.subi %after, %one : i32
      %child = vyre.load %children[%edge] : !input
      %enter = vyre.pack %child, %false : !visit
      vyre.store %enter, %stack[%used] : !stack
      %taller = arith.addi %used, %one : i32
      vyre.set %height, %taller : i32
      vyre.set %cursor, %edge : i32
    }
  }
}

// n - 1, but not below 0.
vyre.func @one_less(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %positive = arith.maxui %n, %one : i32
  %less = arith.subi %positive, %one : i32
  vyre.return %less : i32
}
