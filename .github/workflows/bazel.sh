#!/usr/bin/env bash
# Runs Bazel on a workspace for $RELEASE and $DEVICE.
#
#   bazel.sh gen             generates the workspace, and builds its image if it needs one
#   bazel.sh analyse         analyses the libraries and the SDK
#   bazel.sh build DURATION  builds the C libraries for that long at most, as in 300m. If that is
#                            enough, it packs them and sets the step's output `finished`.
set -euo pipefail

archive=libtensorflow_static
[[ $DEVICE == cpu ]] || archive=libtensorflow_gpu_static
targets=("//tf_targets:$archive" //tf_targets:libtensorflow)
workspace=$RUNNER_TEMP/workspace
bazel=(bazel --batch "--output_user_root=$RUNNER_TEMP/bazel" build --verbose_failures)

# These releases download all their tools, so they build as a user's would, on the runner itself.
if [[ $RELEASE =~ ^1\.1[45](\.|$) ]]; then
  docker=()
  bazel=("$PWD/.venv/bin/tflibs" "${bazel[@]}")
  in_workspace() { (cd "$workspace" && "$@"); }
else
  docker=(--docker)
  # Paths are the same inside and outside, so that Bazel's links hold in both.
  in_workspace() {
    docker run --rm --init --volume "$RUNNER_TEMP:$RUNNER_TEMP" --workdir "$workspace" \
      tflibs-tools "$@"
  }
fi

if [[ $1 == gen ]]; then
  python3 tools/gen.py --tf "$RELEASE" "--$DEVICE" "${docker[@]}" --out "$workspace"
  # That sets up .venv only for a Python that lacks a dependency.
  PYTHONPATH=tools python3 -m tflibs.bootstrap
  cd "$workspace"
  ((${#docker[@]} == 0)) ||
    docker build --progress plain -f tf_targets/Dockerfile --target tools --tag tflibs-tools .
  exit
fi

if [[ $1 == analyse ]]; then
  in_workspace "${bazel[@]}" --nobuild --keep_going "${targets[@]}" \
    //tf_targets:libtensorflow_cc //tf_targets:sdk
  exit
fi

mkdir -p "$RUNNER_TEMP/disk-cache"
status=0
in_workspace timeout --signal=INT "$2" "${bazel[@]}" "--disk_cache=$RUNNER_TEMP/disk-cache" \
  "${targets[@]}" || status=$?
if ((status == 124)); then
  echo "::notice::This job's time is up. The next one goes on from its cache."
  exit
fi
((status == 0)) || exit "$status"

outputs=$workspace/bazel-bin/tf_targets
mkdir -p "$RUNNER_TEMP/out/lib"
find "$outputs/" -maxdepth 1 -regextype posix-extended -regex '.*/libtensorflow(_gpu)?\.(a|so[.0-9]*)' \
  -exec cp -P -t "$RUNNER_TEMP/out/lib" {} +
cp -RL --no-preserve=mode "$outputs/include" "$RUNNER_TEMP/out"
# An artifact is a zip file, which would lose the links.
tar -C "$RUNNER_TEMP/out" -czf "$RUNNER_TEMP/libtensorflow.tar.gz" .
echo finished=true >>"$GITHUB_OUTPUT"
