# What differs between builds and releases. A range such as 2.5..2.17 includes both ends.

# What a build must be, in words, and the flag that makes it so.
needs:
  full: [a full build, --full]
  lean: [a lean build, --lean]
  full|lean: [a build from source, --from upstream]
  cuda: [a CUDA build, --cuda]
  linux: [a build for Linux, --os linux]
  linux|macos: [a build for Linux or macOS, --os linux]
  upstream: [the source from GitHub, --from upstream]
  upstream|url|path: [a source other than Debian's or PyPI's, --from upstream]

# The flags that differ, by the route that the build has now.
other_flags:
  prebuilt: {full: --from upstream, lean: --tf 2.14 --from debian --cpu --lean}

# The releases that have each feature.
features:
  # Bazel has today's C++ rule API.
  cc_api: 1.14..
  # A build tool starts with `env python`.
  plain_python: ..2.4
  downloaded_python: 2.14..
  downloaded_compiler: 2.20..

# The Bazel versions that have each feature.
bazel_features:
  try_import: 0.18..
  local_ram_resources: 0.24..
  workspace_bazel: 2.1..
  downloader_config: 5..
  # Beside the disk cache.
  grpc_cache: 2..

default_python: 3.11
cxx_standards: [11, 14, 17, 20]
