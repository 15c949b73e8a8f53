#!/usr/bin/env bash
# Usage: validate-kernels.sh FILE [OPTION]...
#
# Takes each kernel of a module through upstream's serialiser and spirv-val, and
# prints its disassembly. The options go to vyre-opt.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

vyre-opt "$@" --vyre-to-spirv -o "$scratch/lowered.mlir"
kernels=$(grep -oP '^  spirv.module @\K\S+' "$scratch/lowered.mlir")
for kernel in $kernels; do
  vyre-translate "$scratch/lowered.mlir" --extract-spirv --kernel "$kernel" |
    mlir-translate --no-implicit-module --serialize-spirv -o "$scratch/$kernel.spv"
  validate-once.sh "$scratch/$kernel.spv" >&2
  echo "; Kernel: $kernel"
  "$(dirname "$(command -v "${SPIRV_VAL:-spirv-val}")")/spirv-dis" "$scratch/$kernel.spv"
done
