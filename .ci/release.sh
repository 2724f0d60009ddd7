#!/usr/bin/env bash
# Builds the release archives into dist/, for every platform or for those named, as in linux/amd64.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- {linux,darwin,windows}/{amd64,arm64}
version=$(git describe --tags --always --dirty)
rm -rf dist

for platform; do
  export GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=0
  name=gpuobj-$version-$GOOS-$GOARCH
  go build -buildvcs=true -trimpath -ldflags='-s -w' -o "dist/$name/" ./cmd/gpuobj
  git ls-files README.md CHANGELOG.md LICENSE docs | tar -cf - -T - | tar -xf - -C "dist/$name"
  if [[ $GOOS == windows ]]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -czf "dist/$name.tar.gz" -C dist "$name"
  fi
  rm -r "dist/$name"
done
(cd dist && sha256sum gpuobj-* | tee SHA256SUMS)
