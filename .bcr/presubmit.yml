bcr_test_module:
  module_path: examples/smoke
  matrix:
    platform: [ubuntu2204]
    bazel: [7.x, 8.x]
  tasks:
    smoke:
      name: Build and run a program on TensorFlow's wheel
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      run_targets: ["//:smoke"]
