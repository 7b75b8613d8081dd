#!/usr/bin/env bash
# From 2.17 on, TensorFlow builds the wheel in an action. This copies it out.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "No folder for the wheel is given. Fix: bazel run --config=pip //tf_targets:pip_package -- DIR" >&2
  exit 2
fi
runfiles=$(cd "$0.runfiles" && pwd)
cd "${BUILD_WORKING_DIRECTORY:-.}"
mkdir -p -- "$1"
folder=$(cd -- "$1" && pwd)

cd "$runfiles"
find -L @OUTPUTS@ -name '*.whl' | while IFS= read -r wheel; do
  install -m 644 "$wheel" "$folder"
  echo "$folder/${wheel##*/}"
done | grep .
