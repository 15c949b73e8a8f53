#!/usr/bin/env bash
# Usage: round-trip.sh FILE
#
# Prints a module in its custom form, and fails unless that form, the generic
# form and bytecode all read back as the same module.
set -euo pipefail
generic=--mlir-print-op-generic
for form in $generic=false $generic --emit-bytecode; do
  vyre-opt "$1" "$form" | vyre-opt $generic |
    diff -u --label "$1" --label "after $form" <(vyre-opt "$1" $generic) - >&2
done
vyre-opt "$1" | vyre-opt
