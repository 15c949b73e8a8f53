#!/usr/bin/env bash
# Usage: fails.sh COMMAND...
#
# Succeeds if the command exits with 1, writes nothing to standard output and
# reports exactly one error, which this prints.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$@" >"$scratch/out" 2>"$scratch/err"
status=$?
cat "$scratch/err"
errors=$(grep -ac 'error: ' "$scratch/err")
if ((status != 1 || errors != 1)) || [[ -s $scratch/out ]]; then
  echo "exit status $status, $errors errors, $(wc -c <"$scratch/out") bytes of output" >&2
  exit 1
fi
