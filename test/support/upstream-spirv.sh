#!/usr/bin/env bash
# Usage: upstream-spirv.sh FILE
#
# Takes one gpu.func, or one spirv.module, to a binary with upstream's tools
# alone. Prints its disassembly, and then what spirv-val has against it.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

target='#spirv.target_env<#spirv.vce<v1.3,
  [Shader, Int64, Int64Atomics, GroupNonUniform, GroupNonUniformShuffle],
  [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>'
if grep -q '^spirv.module' "$1"; then
  cp "$1" "$scratch/lowered.mlir"
else
  {
    echo "module attributes {gpu.container_module, spirv.target_env = $target} { gpu.module @m {"
    cat "$1"
    echo '} }'
  } | mlir-opt --pass-pipeline='builtin.module(convert-gpu-to-spirv,
        spirv.module(spirv-lower-abi-attrs, spirv-update-vce))' --mlir-print-local-scope |
    sed -n '/^  spirv.module/,/^  }/p' >"$scratch/lowered.mlir"
fi
mlir-translate "$scratch/lowered.mlir" --no-implicit-module --serialize-spirv -o "$scratch/kernel.spv"
spirv-dis "$scratch/kernel.spv" 2>&1 || true
"${SPIRV_VAL:-spirv-val}" --target-env vulkan1.1 "$scratch/kernel.spv" 2>&1 || true
