#!/usr/bin/env bash
# vyre-run as the tests use it: under the validation layer, and with spirv-val on
# every kernel. A complaint from either aborts, which fails even `not %run`.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/vk_layer_settings.txt" <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = $scratch/log
khronos_validation.report_flags = error,warn,perf
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
END

read -ra flags <<<"${VYRE_TEST_FLAGS:-}"
read -ra selection <<<"${VYRE_TEST_SELECTION:-}"
for argument; do
  [[ $argument == --target* || $argument == *.vyre ]] && flags=()
done

VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$scratch \
  VYRE_SAVE_SPIRV=$scratch vyre-run "${selection[@]}" "${flags[@]}" "$@"
status=$?

shopt -s nullglob
kernels=("$scratch"/*.spv)
if ((${#kernels[@]})); then
  validate-once.sh "${kernels[@]}" >>"$scratch/log" 2>&1
fi
if [[ -s $scratch/log ]]; then
  cat "$scratch/log" >&2
  kill -ABRT $$
fi
exit $status
