// Host code that calls a library op, for main.c to call in turn.
func.func @sortDescending(%keys: memref<?xf32>) attributes {llvm.emit_c_interface} {
  vyre.invoke_op "sort.radix"(keys = %keys : memref<?xf32>)
      outs(sorted_keys = %keys : memref<?xf32>) flags {descending}
  return
}
