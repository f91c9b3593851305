#!/usr/bin/env bash
# Runs libFuzzer on each target in turn. Usage: fuzz.sh BUILD_FOLDER [SECONDS [TARGET...]]
# An input that shows a fault is saved under found/, where the test suite replays it.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export PZ_BUILD=$1
seconds=${2:-300}
targets=("${@:3}")
((${#targets[@]})) || mapfile -t targets < <(ls "$here/seeds")

status=0
for target in "${targets[@]}"; do
    corpus=$PZ_BUILD/corpus/$target log=$PZ_BUILD/corpus/$target.log
    mkdir -p "$corpus" "$here/found/$target"
    if PZ_FUZZ_TARGET=$target "$PZ_BUILD/tests/fuzz/fuzzer" -max_total_time="$seconds" \
        -max_len=2048 -timeout=10 -artifact_prefix="$here/found/$target/" \
        "$corpus" "$here/seeds/$target" >"$log" 2>&1; then
        echo "$target: no fault; $(tail -n 1 "$log")"
    else
        grep -av '^#[0-9]' "$log" | tail -n 50
        echo "$target: FAULT"
        status=1
    fi
    rmdir --ignore-fail-on-non-empty "$here/found/$target"
done
exit "$status"
