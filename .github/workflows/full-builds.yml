# Tries the full builds on upstream's own archives: 1.14 and 1.15 with the tools that they download,
# and the others in the image of their generated Dockerfile.
# One release of each era is analysed. One release is built, in as many jobs as that takes.
name: Full builds

on:
  workflow_dispatch:
    inputs:
      release:
        description: The release to build
        type: string
        default: "1.14"
      device:
        description: The device to build for
        type: choice
        options: [cpu, cuda]
        default: cuda
      runner:
        description: The label of the runner that builds. A larger one needs fewer jobs.
        type: string
        default: ubuntu-24.04
  schedule:
    - cron: "17 2 * * 0"

permissions:
  contents: read

concurrency:
  group: full-builds-${{ inputs.release || '1.14' }}-${{ inputs.device || 'cuda' }}

env:
  RELEASE: ${{ inputs.release || '1.14' }}
  DEVICE: ${{ inputs.device || 'cuda' }}

jobs:
  analyse:
    name: Analyse ${{ matrix.release }}, ${{ matrix.device }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        release: ["1.14", "2.10", "2.15", "2.18", "2.21"]
        device: [cpu, cuda]
    env:
      RELEASE: ${{ matrix.release }}
      DEVICE: ${{ matrix.device }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/workspace
      - run: .github/workflows/bazel.sh analyse

  # A hosted job ends after six hours. These run one after another, each from the newest cache, and
  # those after the one that finishes do nothing. All are alike, so their order does not matter.
  build:
    name: Build, part ${{ matrix.part }}
    runs-on: ${{ inputs.runner || 'ubuntu-24.04' }}
    timeout-minutes: 360
    strategy:
      max-parallel: 1
      matrix:
        part: [1, 2, 3, 4, 5, 6]
    steps:
      - name: Ask whether the build has finished
        id: earlier
        uses: actions/cache/restore@v4
        with:
          path: finished
          key: finished-${{ github.run_id }}
          lookup-only: true

      - if: steps.earlier.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          persist-credentials: false

      - if: steps.earlier.outputs.cache-hit != 'true'
        uses: ./.github/actions/workspace

      - name: Restore the compiled files
        id: cache
        if: steps.earlier.outputs.cache-hit != 'true'
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/disk-cache
          key: bazel-${{ env.RELEASE }}-${{ env.DEVICE }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ matrix.part }}
          restore-keys: bazel-${{ env.RELEASE }}-${{ env.DEVICE }}-

      - name: Build
        id: build
        if: steps.earlier.outputs.cache-hit != 'true'
        timeout-minutes: 300
        run: .github/workflows/bazel.sh build 285m

      - name: Save the compiled files, also after a failure or a time-out
        if: always() && steps.build.outcome != 'skipped'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/disk-cache
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - if: steps.build.outputs.finished
        uses: actions/upload-artifact@v4
        with:
          name: libtensorflow-${{ env.RELEASE }}-${{ env.DEVICE }}
          path: ${{ runner.temp }}/libtensorflow.tar.gz
          retention-days: 7
          overwrite: true

      - if: steps.build.outputs.finished
        run: touch finished

      - name: Tell the later parts
        if: steps.build.outputs.finished
        uses: actions/cache/save@v4
        with:
          path: finished
          key: finished-${{ github.run_id }}

  run:
    name: Run a program
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - id: libraries
        uses: actions/download-artifact@v4
        with:
          name: libtensorflow-${{ env.RELEASE }}-${{ env.DEVICE }}

      - if: failure() && steps.libraries.outcome == 'failure'
        run: 'echo "::error::The build needs more time. Fix: run the workflow again; it goes on from its cache."'

      # The CUDA library of any other release needs NVIDIA's own to load, and the runner has none.
      - name: Link a network against each library, and run it on the CPU
        if: env.DEVICE == 'cpu' || startsWith(env.RELEASE, '1.14') || startsWith(env.RELEASE, '1.15')
        shell: bash
        run: |
          mkdir out
          tar -C out -xzf libtensorflow.tar.gz
          cc -c -I out/include .github/workflows/network.c -o network.o
          cc network.o out/lib/libtensorflow*.a -lstdc++ -lm -ldl -lpthread -o static
          cc network.o -L out/lib -ltensorflow -lm -Wl,-rpath,"$PWD/out/lib" -o shared
          ./shared
          version=$(./static | sed -n 's/^TensorFlow \(.*\): the network is right$/\1/p' | grep .)
          cat >>"$GITHUB_STEP_SUMMARY" <<END
          This run has earned a row at the top of \`proven\` in tools/tflibs/data/tiers.yaml:

              - {releases: $version, kernels: full, origin: upstream, device: $DEVICE, os: linux, tier: ran on CPU}
          END
