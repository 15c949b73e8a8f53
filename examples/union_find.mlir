// Answers a stream of commands on 1,024 disjoint sets in workgroup memory.
//
//   vyre-run examples/union_find.mlir --grid 1 --size results=3 \
//     --input commands=2,0,4,7,3,9,7,4,1,63,7,0
//
// Each command names the lane that runs it, and a barrier after each keeps them
// in order. A lane of 64 or more leaves the result as it was. The ops are:
//   1  find the root of a
//   2  unite the sets of a and b: the higher rank wins, then the lower root
//   3  ask whether a and b are in one set
// A result's status is 0, or 1 if an element is out of range, or 2 if a union
// changed nothing. Where there is no root to give, it gives -1.

!command = !vyre.struct<op: i32, lane: i32, a: i32, b: i32>
!result = !vyre.struct<status: i32, root_a: i32, root_b: i32, value: i32>
!member = !vyre.struct<parent: i32, rank: i32>
!forest = !vyre.array<1024 x !member, workgroup>

vyre.kernel @union_find(%commands: !vyre.buffer<!command>,
                        %results: !vyre.buffer<!result, read_write>)
    workgroup_size(64) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.local_id x
  %lanes = vyre.workgroup_size x

  // Every element starts as the root of its own set.
  %forest = vyre.array uninit : !forest
  %size = vyre.length %forest : !forest
  scf.for %element = %me to %size step %lanes : i32 {
    %alone = vyre.pack %element, %zero : !member
    vyre.store %alone, %forest[%element] : !forest
  }
  vyre.barrier workgroup

  %count = vyre.length %commands : !vyre.buffer<!command>
  scf.for %i = %zero to %count step %one : i32 {
    %command = vyre.load %commands[%i] : !vyre.buffer<!command>
    %lane = vyre.extract %command["lane"] : !command
    %is_mine = arith.cmpi eq, %lane, %me : i32
    vyre.if %is_mine {
      %result = vyre.call @answer(%forest, %command) : (!forest, !command) -> !result
      vyre.store %result, %results[%i] : !vyre.buffer<!result, read_write>
    }
    vyre.barrier workgroup
  }
}

vyre.func @answer(%forest: !forest, %command: !command) -> !result {
  %find = arith.constant 1 : i32
  %unite = arith.constant 2 : i32
  %ask = arith.constant 3 : i32
  %ok = arith.constant 0 : i32
  %out_of_range = arith.constant 1 : i32
  %unchanged = arith.constant 2 : i32
  %none = arith.constant -1 : i32
  %no = arith.constant 0 : i32
  %yes = arith.constant 1 : i32

  %op = vyre.extract %command["op"] : !command
  %a = vyre.extract %command["a"] : !command
  %b = vyre.extract %command["b"] : !command
  %root_a = vyre.call @root_of(%forest, %a) : (!forest, i32) -> i32
  %lacks_a = arith.cmpi eq, %root_a, %none : i32

  %is_find = arith.cmpi eq, %op, %find : i32
  vyre.if %is_find {
    %status = arith.select %lacks_a, %out_of_range, %ok : i32
    %found = vyre.pack %status, %root_a, %none, %root_a : !result
    vyre.return %found : !result
  }

  %is_unite = arith.cmpi eq, %op, %unite : i32
  %is_ask = arith.cmpi eq, %op, %ask : i32
  %takes_two = arith.ori %is_unite, %is_ask : i1
  vyre.if %takes_two {
    %root_b = vyre.call @root_of(%forest, %b) : (!forest, i32) -> i32
    %lacks_b = arith.cmpi eq, %root_b, %none : i32
    %lacks_either = arith.ori %lacks_a, %lacks_b : i1
    vyre.if %lacks_either {
      %refused = vyre.pack %out_of_range, %root_a, %root_b, %no : !result
      vyre.return %refused : !result
    }

    %together = arith.cmpi eq, %root_a, %root_b : i32
    vyre.if %is_ask {
      %verdict = arith.select %together, %yes, %no : i32
      %answered = vyre.pack %ok, %root_a, %root_b, %verdict : !result
      vyre.return %answered : !result
    }
    vyre.if %together {
      %repeated = vyre.pack %unchanged, %root_a, %root_b, %yes : !result
      vyre.return %repeated : !result
    }
    %root = vyre.call @link(%forest, %root_a, %root_b) : (!forest, i32, i32) -> i32
    %united = vyre.pack %ok, %root, %root, %yes : !result
    vyre.return %united : !result
  }

  %ignored = vyre.pack %ok, %none, %none, %no : !result
  vyre.return %ignored : !result
}

// Climbs to the root, and halves the path on the way.
vyre.func @root_of(%forest: !forest, %element: i32) -> i32 {
  %size = vyre.length %forest : !forest
  %outside = arith.cmpi uge, %element, %size : i32
  vyre.if %outside {
    %none = arith.constant -1 : i32
    vyre.return %none : i32
  }

  %climber = vyre.var %element : i32
  vyre.loop {
    %here = vyre.get %climber : i32
    %member = vyre.load %forest[%here] : !forest
    %parent = vyre.extract %member["parent"] : !member
    %at_root = arith.cmpi eq, %parent, %here : i32
    vyre.if %at_root { vyre.break }

    %above = vyre.load %forest[%parent] : !forest
    %grandparent = vyre.extract %above["parent"] : !member
    %shortcut = vyre.insert %grandparent, %member["parent"] : i32 into !member
    vyre.store %shortcut, %forest[%here] : !forest
    vyre.set %climber, %grandparent : i32
  }
  %root = vyre.get %climber : i32
  vyre.return %root : i32
}

// Hangs one root under the other, and gives the one that is left.
vyre.func @link(%forest: !forest, %a: i32, %b: i32) -> i32 {
  %low = arith.minui %a, %b : i32
  %high = arith.maxui %a, %b : i32
  %low_member = vyre.load %forest[%low] : !forest
  %high_member = vyre.load %forest[%high] : !forest
  %low_rank = vyre.extract %low_member["rank"] : !member
  %high_rank = vyre.extract %high_member["rank"] : !member

  %low_wins = arith.cmpi uge, %low_rank, %high_rank : i32
  %winner = arith.select %low_wins, %low, %high : i32
  %tie = arith.cmpi eq, %low_rank, %high_rank : i32
  %growth = arith.extui %tie : i1 to i32
  %greater_rank = arith.maxui %low_rank, %high_rank : i32
  %rank = arith.addi %greater_rank, %growth : i32

  // Only a root's rank is ever read, so both can have the same entry.
  %joined = vyre.pack %winner, %rank : !member
  vyre.store %joined, %forest[%a] : !forest
  vyre.store %joined, %forest[%b] : !forest
  vyre.return %winner : i32
}
