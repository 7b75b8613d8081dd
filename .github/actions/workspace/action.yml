name: Workspace
description: >-
  Generates $RUNNER_TEMP/workspace for $RELEASE and $DEVICE, and builds the image `tflibs-tools`,
  which has the compiler, CUDA and Bazel of its Dockerfile.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"

    - name: Make room on a hosted runner's disk
      if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /usr/local/.ghcup

    - name: Generate a workspace
      shell: bash
      run: |
        python -m pip install .
        tflibs gen --tf "$RELEASE" "--$DEVICE" --docker --out "$RUNNER_TEMP/workspace"

    - name: Build the image
      shell: bash
      working-directory: ${{ runner.temp }}/workspace
      run: docker build --progress plain -f tf_targets/Dockerfile --target tools --tag tflibs-tools .
