# Builds three releases in full from upstream's archives, each in its generated Dockerfile, and
# runs a program against each archive.
name: Full builds

on:
  workflow_dispatch:
    inputs:
      device:
        description: The device to build for
        type: choice
        options: [cpu, cuda]
        default: cpu
      runner:
        description: The runner's label. A CUDA build needs a larger one to end within six hours.
        type: string
        default: ubuntu-24.04
  schedule:
    - cron: "17 2 * * 0"

permissions:
  contents: read

concurrency:
  group: full-builds-${{ inputs.device || 'cpu' }}

jobs:
  build:
    name: TensorFlow ${{ matrix.release }}
    runs-on: ${{ inputs.runner || 'ubuntu-24.04' }}
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        release: ["1.14", "2.15", "2.21"]
    env:
      RELEASE: ${{ matrix.release }}
      DEVICE: ${{ inputs.device || 'cpu' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Make room on a hosted runner's disk
        if: runner.environment == 'github-hosted'
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /usr/local/.ghcup

      - name: Generate a workspace
        run: |
          python -m pip install .
          tflibs gen --tf "$RELEASE" "--$DEVICE" --docker --out "$RUNNER_TEMP/workspace"

      - name: Build
        working-directory: ${{ runner.temp }}/workspace
        run: docker build --progress plain -f tf_targets/Dockerfile --output "$RUNNER_TEMP/out" .

      # A CUDA library needs CUDA's own to load, and the runner has none.
      - name: Link and run a program against each library
        if: env.DEVICE == 'cpu'
        run: |
          out=$RUNNER_TEMP/out
          cc -c -I "$out/include" .github/workflows/add.c -o add.o
          c++ add.o "$out/lib/libtensorflow.a" -ldl -lm -lrt -pthread -o add-static
          cc add.o -L "$out/lib" -ltensorflow -Wl,-rpath,"$out/lib" -o add-shared
          for program in add-static add-shared; do
            "./$program" | grep -E "^TensorFlow $RELEASE\.[0-9]+: 20 \+ 22 = 42$"
          done

      # An artifact is a zip file, which would lose the links.
      - name: Pack the outputs
        run: tar -C "$RUNNER_TEMP/out" -czf libtensorflow.tar.gz .

      - uses: actions/upload-artifact@v4
        with:
          name: libtensorflow-${{ env.RELEASE }}-${{ env.DEVICE }}
          path: libtensorflow.tar.gz
          retention-days: 7
