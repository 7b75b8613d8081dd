# TensorFlow's wheels. Their hashes are in the rules, where `python -m maintain.pin_wheels` puts them.
# A range such as 2.5..2.17 includes both ends.

# The releases whose wheels hold the C and C++ libraries.
releases: 2.12..

# The releases that tflibs knows only as wheels. Their other columns are those of the last row of
# releases.yaml.
newer:
  - {version: 2.22.0, cuda: 12.5, cudnn: 9.10, pythons: [3.10, 3.11, 3.12, 3.13, 3.14]}
  - {version: 2.22.1, cuda: 12.5, cudnn: 9.10, pythons: [3.10, 3.11, 3.12, 3.13, 3.14]}

# Nothing of TensorFlow is compiled, so one Bazel serves every release.
bazel: {bazel: 6.5.0, bazel_min: 6.2.0}

# Which files get pinned. Older wheels for Arm lack the libraries, or bundle one more.
python: cp311
projects:
  tensorflow: {x86_64: 2.12.., aarch64: 2.21..}
  tensorflow-cpu: {x86_64: 2.12..}
