# The only place that knows TensorFlow's releases, oldest first.
#
#   bazel         the version that goes into .bazelversion
#   bazel_min     the oldest Bazel that the release accepts
#   cxx_standard  the C++ standard of its sources and headers
#   builds        the combinations that the rules can build; `gen` refuses every other one
- {version: 1.8.0, bazel: 0.10.0, bazel_min: 0.10.0, cxx_standard: 11}
- {version: 1.9.0, bazel: 0.11.0, bazel_min: 0.10.0, cxx_standard: 11}
- {version: 1.10.0, bazel: 0.15.0, bazel_min: 0.15.0, cxx_standard: 11}
- {version: 1.10.1, bazel: 0.15.0, bazel_min: 0.15.0, cxx_standard: 11}
- {version: 1.11.0, bazel: 0.15.0, bazel_min: 0.15.0, cxx_standard: 11}
- {version: 1.12.0, bazel: 0.15.0, bazel_min: 0.15.0, cxx_standard: 11}
- {version: 1.12.3, bazel: 0.15.0, bazel_min: 0.15.0, cxx_standard: 11}
- {version: 1.13.1, bazel: 0.19.2, bazel_min: 0.19.0, cxx_standard: 11}
- {version: 1.13.2, bazel: 0.19.2, bazel_min: 0.19.0, cxx_standard: 11}
- {version: 1.14.0, bazel: 0.24.1, bazel_min: 0.24.1, cxx_standard: 11}
- {version: 1.15.0, bazel: 0.26.1, bazel_min: 0.24.1, cxx_standard: 11}
- {version: 1.15.5, bazel: 0.26.1, bazel_min: 0.24.1, cxx_standard: 11}
- {version: 2.0.0, bazel: 0.26.1, bazel_min: 0.24.1, cxx_standard: 11}
- {version: 2.0.4, bazel: 0.26.1, bazel_min: 0.24.1, cxx_standard: 11}
- {version: 2.1.0, bazel: 0.27.1, bazel_min: 0.27.1, cxx_standard: 14}
- {version: 2.1.1, bazel: 0.27.1, bazel_min: 0.27.1, cxx_standard: 14}
- {version: 2.1.4, bazel: 0.27.1, bazel_min: 0.27.1, cxx_standard: 14}
- {version: 2.2.0, bazel: 2.0.0, bazel_min: 2.0.0, cxx_standard: 14}
- {version: 2.2.3, bazel: 2.0.0, bazel_min: 2.0.0, cxx_standard: 14}
- {version: 2.3.0, bazel: 3.1.0, bazel_min: 3.1.0, cxx_standard: 14}
- {version: 2.3.4, bazel: 3.1.0, bazel_min: 3.1.0, cxx_standard: 14}
- {version: 2.4.0, bazel: 3.1.0, bazel_min: 3.1.0, cxx_standard: 14}
- {version: 2.4.4, bazel: 3.1.0, bazel_min: 3.1.0, cxx_standard: 14}
- {version: 2.5.0, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.5.3, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.6.0, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.6.5, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.7.0, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.7.4, bazel: 3.7.2, bazel_min: 3.7.2, cxx_standard: 14}
- {version: 2.8.0, bazel: 4.2.1, bazel_min: 4.2.1, cxx_standard: 14}
- {version: 2.8.4, bazel: 4.2.1, bazel_min: 4.2.1, cxx_standard: 14}
- {version: 2.9.0, bazel: 5.0.0, bazel_min: 4.2.2, cxx_standard: 14}
- {version: 2.9.3, bazel: 5.0.0, bazel_min: 4.2.2, cxx_standard: 14}
- {version: 2.10.0, bazel: 5.1.1, bazel_min: 5.1.1, cxx_standard: 17}
- {version: 2.10.1, bazel: 5.1.1, bazel_min: 5.1.1, cxx_standard: 17}
- {version: 2.11.0, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.11.1, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.12.0, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.12.1, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.13.0, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.13.1, bazel: 5.3.0, bazel_min: 5.3.0, cxx_standard: 17}
- {version: 2.14.0, bazel: 6.5.0, bazel_min: 6.1.0, cxx_standard: 17}
- version: 2.14.1
  bazel: 6.5.0
  bazel_min: 6.1.0
  cxx_standard: 17
  builds:
    - {origin: debian, device: cpu, kernels: lean}
- {version: 2.15.0, bazel: 6.1.0, bazel_min: 6.1.0, cxx_standard: 17}
- {version: 2.15.1, bazel: 6.1.0, bazel_min: 6.1.0, cxx_standard: 17}
- {version: 2.16.1, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.16.2, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.17.0, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.17.1, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.18.0, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.18.1, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.19.0, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.19.1, bazel: 6.5.0, bazel_min: 6.5.0, cxx_standard: 17}
- {version: 2.20.0, bazel: 7.4.1, bazel_min: 7.4.1, cxx_standard: 17}
- {version: 2.21.0, bazel: 7.4.1, bazel_min: 7.4.1, cxx_standard: 17}
