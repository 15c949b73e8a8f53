#!/usr/bin/env bash
# Usage: both-fail.sh ARGUMENT...
#
# Succeeds if vyre-opt and vyre-translate fail with the same error, which this
# prints with TOOL for their names.
set -euo pipefail

fail() { fails.sh "$@" --vyre-to-spirv | grep -a 'error: ' | sed "s/^$1:/TOOL:/"; }

first=$(fail vyre-opt "$@")
second=$(fail vyre-translate "$@")
diff <(echo "$first") <(echo "$second") >&2
echo "$first"
