#!/usr/bin/env bash
# Usage: validate-once.sh KERNEL.spv...
#
# Runs spirv-val on each kernel that it has not passed before. Tests compile the
# same kernels many times over, and a large one takes a second.
set -euo pipefail
validator=$(command -v "${SPIRV_VAL:-spirv-val}")
passed=${XDG_CACHE_HOME:-$HOME/.cache}/vyre-valid-kernels/$(stat -L -c %s-%Y "$validator")
mkdir -p "$passed"

sha1sum "$@" | while read -r digest kernel; do
  if [[ ! -e $passed/$digest ]]; then
    "$validator" --target-env vulkan1.1 "$kernel"
    : >"$passed/$digest"
  fi
done
