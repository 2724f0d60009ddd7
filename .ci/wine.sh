#!/usr/bin/env bash
# Runs `go test` with these arguments for Windows, under Debian's wine64. The reference tools are out of its reach.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all
wine=/usr/lib/wine/wine64
trap '/usr/lib/wine/wineserver -k || true; rm -rf "$scratch"' EXIT
$wine wineboot --init >/dev/null 2>&1

# Wine 8 lacks two things that Go counts on: a library of random numbers, and the newer way to delete a file.
llvm-mc-22 -triple x86_64-windows -filetype=obj /dev/null -o "$scratch/empty.obj"
lld-link-22 "$scratch/empty.obj" /dll /noentry /export:ProcessPrng=advapi32.SystemFunction036 \
  /out:"$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
deleting=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
sed 's/^var TestDeleteatFallback bool$/& = true/' "$deleting" >"$scratch/deleting.go"
jq -n '{Replace: {($ARGS.positional[0]): $ARGS.positional[1]}}' --args "$deleting" "$scratch/deleting.go" >"$scratch/overlay.json"

env -u CI GOOS=windows go test -overlay "$scratch/overlay.json" -exec $wine "$@" </dev/null
