name: Workspace
description: >-
  Generates $RUNNER_TEMP/workspace for $RELEASE and $DEVICE. A release that does not download its
  own tools also gets the image `tflibs-tools`, which has the compiler, CUDA and Bazel of its Dockerfile.

runs:
  using: composite
  steps:
    - name: Make room on a hosted runner's disk
      if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /usr/local/.ghcup

    - name: Generate a workspace
      shell: bash
      run: .github/workflows/bazel.sh gen
