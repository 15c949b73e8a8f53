// Gives each closing bracket the bounding box of all that it encloses.
//
//   vyre-run examples/bracket_boxes.mlir --input nodes=0,1,1,2,2,2,0,1,5,2,1,1,1,2,3
//
// A node's kind is 0 for an open, 1 for a close and anything else for a leaf. A
// box is (left, top, right, bottom). A close gets the union of the boxes from
// its open to itself, and any other node keeps its own. A NaN loses to a number.
//
// `status` is (0, 0), or (1, i) if node i is the first close with no open.
//
// One workgroup does it all, a tile at a time: every lane fetches a node, one
// lane matches the tile's brackets, and every lane writes a box.

!box = vector<4xf32>
!node = !vyre.struct<kind: i32, box: !box>
!tile = !vyre.array<64 x !node, workgroup>
!boxes = !vyre.buffer<!box, read_write>
!status = !vyre.buffer<i32, read_write>

vyre.program @bracket_boxes(%nodes: !vyre.buffer<!node>)
    -> (boxes: !vyre.buffer<!box>, status: !vyre.buffer<i32>) {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  // Every node may be an open, so the stack is as long as the input.
  %blank = vyre.alloc_like uninit %nodes : !vyre.buffer<!node> -> !vyre.buffer<!box>
  %success = vyre.alloc %two : !vyre.buffer<i32>
  %stack, %boxes, %status =
      vyre.dispatch @sweep[%one](%nodes, inout %blank, inout %blank, inout %success)
      : !vyre.buffer<!node>, !vyre.buffer<!box>, !vyre.buffer<!box>, !vyre.buffer<i32>
  vyre.return %boxes, %status : !vyre.buffer<!box>, !vyre.buffer<i32>
}

vyre.kernel private @sweep(%nodes: !vyre.buffer<!node>, %stack: !boxes,
                           %boxes: !boxes, %status: !status) workgroup_size(64) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.local_id x
  %is_leader = arith.cmpi eq, %me, %zero : i32
  %count = vyre.length %nodes : !vyre.buffer<!node>
  %tile = vyre.array uninit : !tile
  %tile_size = vyre.length %tile : !tile
  %depth = vyre.var %zero : i32

  scf.for %base = %zero to %count step %tile_size : i32 {
    %mine = arith.addi %base, %me : i32
    %fetched = vyre.load %nodes[%mine] : !vyre.buffer<!node>
    vyre.store %fetched, %tile[%me] : !tile
    vyre.barrier workgroup

    vyre.if %is_leader {
      %left = arith.subi %count, %base : i32
      %filled = arith.minui %left, %tile_size : i32
      scf.for %slot = %zero to %filled step %one : i32 {
        %position = arith.addi %base, %slot : i32
        %node = vyre.load %tile[%slot] : !tile
        %before = vyre.get %depth : i32
        %box, %after = vyre.call @visit(%node, %position, %stack, %before, %status)
            : (!node, i32, !boxes, i32, !status) -> (!box, i32)
        vyre.set %depth, %after : i32
        %bounded = vyre.insert %box, %node["box"] : !box into !node
        vyre.store %bounded, %tile[%slot] : !tile
      }
    }
    vyre.barrier workgroup

    // Past the last node, the store is dropped.
    %finished = vyre.load %tile[%me] : !tile
    %result = vyre.extract %finished["box"] : !node
    vyre.store %result, %boxes[%mine] : !boxes
  }
}

// Gives a node's box and the depth after it. For each bracket that is open, the
// stack holds the union of what has been seen in it.
vyre.func @visit(%node: !node, %position: i32, %stack: !boxes, %depth: i32,
                 %status: !status) -> (!box, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %open = arith.constant 0 : i32
  %close = arith.constant 1 : i32
  %kind = vyre.extract %node["kind"] : !node
  %own = vyre.extract %node["box"] : !node

  %is_open = arith.cmpi eq, %kind, %open : i32
  vyre.if %is_open {
    vyre.store %own, %stack[%depth] : !boxes
    %deeper = arith.addi %depth, %one : i32
    vyre.return %own, %deeper : !box, i32
  }

  %seen = vyre.call @grow_top(%stack, %depth, %own) : (!boxes, i32, !box) -> !box
  %is_leaf = arith.cmpi ne, %kind, %close : i32
  vyre.if %is_leaf { vyre.return %own, %depth : !box, i32 }

  %is_stray = arith.cmpi eq, %depth, %zero : i32
  vyre.if %is_stray {
    %code = vyre.load %status[%zero] : !status
    %is_first = arith.cmpi eq, %code, %zero : i32
    vyre.if %is_first { vyre.store %one, %position, %status[%zero] : !status }
    vyre.return %own, %depth : !box, i32
  }

  %shallower = arith.subi %depth, %one : i32
  vyre.call @grow_top(%stack, %shallower, %seen) : (!boxes, i32, !box) -> !box
  vyre.return %seen, %shallower : !box, i32
}

// Makes the box on top of the stack cover `box` too, and gives it. With an empty
// stack the index wraps out of bounds, so nothing is written.
vyre.func @grow_top(%stack: !boxes, %depth: i32, %box: !box) -> !box {
  %one = arith.constant 1 : i32
  %top = arith.subi %depth, %one : i32
  %old = vyre.load %stack[%top] : !boxes
  %least = arith.minnumf %old, %box : !box
  %most = arith.maxnumf %old, %box : !box
  %union = vector.shuffle %least, %most [0, 1, 6, 7] : !box, !box
  vyre.store %union, %stack[%top] : !boxes
  vyre.return %union : !box
}
