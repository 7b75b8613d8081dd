#!/usr/bin/env bash
# Up to 2.16, a script of TensorFlow's packs the wheel. It expects to run at the root of
# TensorFlow's own workspace, so this lays one out from links. Further arguments go to that script.
set -euo pipefail

if [[ $# -lt 1 ]]; then
  echo "No folder for the wheel is given. Fix: bazel run --config=pip //tf_targets:pip_package -- DIR" >&2
  exit 2
fi
runfiles=$(cd "$0.runfiles" && pwd)
cd "${BUILD_WORKING_DIRECTORY:-.}"
mkdir -p -- "$1"
folder=$(cd -- "$1" && pwd)
shift

workspace=@WORKSPACE@
python=@PYTHON@
package=tensorflow/tools/pip_package
script=$(readlink "$runfiles/org_tensorflow/$package/build_pip_package.sh")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
staged=$root/bazel-bin/$package/build_pip_package.runfiles

mkdir -p "$staged"
cp -RP "$runfiles/." "$staged"
chmod -R u+w "$staged"
# Bazel keeps shared libraries under the main repository, which the script takes to be TensorFlow.
find "$staged/$workspace" -maxdepth 1 -name '_solib*' -exec mv {} "$staged/org_tensorflow" ';'
rm -rf "${staged:?}/$workspace" "$staged/MANIFEST"
for entry in "${script%/"$package"/*}"/*; do
  [[ -e $root/${entry##*/} ]] || ln -s "$entry" "$root"
done

cd "$root"
PYTHON_BIN_PATH=${python:-${PYTHON_BIN_PATH:-python}} bash "$script" "$folder" "$@"
