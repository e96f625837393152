#!/usr/bin/env bash
# Packs the release build for a GPU host with no network: the program, the GPU tests and their libraries.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/release
bundle=build/gpu-bundle/inandout-gpu
rm -rf "$bundle"
mkdir -p "$bundle/bin" "$bundle/lib"
cp "$build/inandout" "$build/tests/cuda_test" "$build/tests/cpu_test" "$bundle/bin"
cp bench/gpu-check.sh "$bundle/check"

# The host's own C library and driver serve; everything else travels.
ldd "$bundle"/bin/* | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|cuda)\.so/ { print $1, $3 }' | sort -u |
  while read -r name path; do cp -L "$path" "$bundle/lib/$name"; done
"${STRIP:-strip}" --strip-debug "$bundle"/lib/libstdc++*

tar -C "$bundle/.." -cf - inandout-gpu | gzip -3 >build/gpu-bundle/inandout-gpu.tar.gz
rm -r "$bundle"
du -h build/gpu-bundle/inandout-gpu.tar.gz
echo "On the GPU host: tar xf inandout-gpu.tar.gz && inandout-gpu/check [FOLDER FOR THE RESULTS]"
