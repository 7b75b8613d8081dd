# What a WORKSPACE file declares and calls after `org_tensorflow`, for each era and in order.
#
# A step is one of these, and may have `why` (a comment) and `releases` (a range such as 2.2..2.4,
# which includes both ends):
#
#   archive: NAME            the `http_archive` of that name below
#   call: MACRO              with `from` (its file), `with` (arguments), `as` (a name for the result)
#   load: [SYMBOL], from:    names that later steps use
#   toolchains: [LABEL]      `register_toolchains`
#   block: NAME              the steps of that name below, with values in `where`
#
# `{name}` stands for a value, and text that starts with = is Starlark.

eras:
  A:
    - {releases: 2.2..2.4, call: bazel_toolchains_archive,
       from: "@org_tensorflow//third_party/toolchains/preconfig/generate:archives.bzl"}
    - {releases: 2.2..2.4, call: repositories,
       from: "@bazel_toolchains//repositories:repositories.bzl"}
    - {archive: io_bazel_rules_closure, why: TensorFlow's workspace.bzl loads from what follows.}
    - {archive: bazel_skylib, releases: 1.14..}
    - call: tf_workspace
      from: "@org_tensorflow//tensorflow:workspace.bzl"
      with: {path_prefix: "", tf_repo_name: org_tensorflow}
      why: TensorFlow's dependencies, and the repositories that find CUDA and Python.
    - {releases: 2.2..2.4, call: grpc_deps, from: "@com_github_grpc_grpc//bazel:grpc_deps.bzl"}
    - {releases: 2.2..2.4, call: bazel_version_repository, from: "@upb//bazel:repository_defs.bzl",
       with: {name: bazel_version}}
  B:
    - block: workspaces
  C:
    - archive: bazel_skylib
    - {block: first_python, releases: ..2.16}
    - {block: python, releases: 2.17.., where: {home: "@org_tensorflow"}}
    - block: workspaces
  D:
    - archive: bazel_skylib
    - {block: python, where: {home: "@org_tensorflow"}}
    - block: workspaces
    - block: cuda
      where:
        cuda: "@local_tsl//third_party/gpus/cuda/hermetic"
        nccl: "@local_tsl//third_party/nccl/hermetic"
  E:
    - {block: toolchains_last, releases: 2.20}
    - {block: toolchains_first, releases: 2.21..}

blocks:
  workspaces:
    - block: first_workspace
    - block: other_workspaces
  first_workspace:
    - {call: tf_workspace3, from: "@org_tensorflow//tensorflow:workspace3.bzl",
       why: TensorFlow's dependencies. Each of these files loads from what the one before declares.}
  other_workspaces:
    - {call: tf_workspace2, from: "@org_tensorflow//tensorflow:workspace2.bzl"}
    - {call: tf_workspace1, from: "@org_tensorflow//tensorflow:workspace1.bzl"}
    - {call: tf_workspace0, from: "@org_tensorflow//tensorflow:workspace0.bzl"}

  first_python:
    - {archive: rules_python, why: The Python that the build downloads.}
    - {load: [python_register_toolchains], from: "@rules_python//python:repositories.bzl",
       releases: 2.14}
    - {load: [py_repositories, python_register_toolchains], releases: 2.15..,
       from: "@rules_python//python:repositories.bzl"}
    - {call: py_repositories, releases: 2.15..}
    - call: python_repository
      from: "@org_tensorflow//tensorflow/tools/toolchains/python:python_repo.bzl"
      with: {name: python_version_repo}
    - call: python_register_toolchains
      with: {name: python, ignore_root_user_error: =True, python_version: "{python}"}
    - {load: [interpreter], from: "@python//:defs.bzl"}
    - {load: [package_annotation, pip_parse], from: "@rules_python//python:pip.bzl"}
    - call: package_annotation
      as: NUMPY_HEADERS
      why: TensorFlow's Python extensions depend on this target.
      with:
        additive_build_content: >-
          cc_library(name = 'numpy_headers', includes = ['site-packages/numpy/core/include'],
          hdrs = glob(['site-packages/numpy/core/include/**/*.h']))
    - call: pip_parse
      with:
        name: pypi
        annotations: {numpy: =NUMPY_HEADERS}
        python_interpreter_target: =interpreter
        requirements: "{lock}"
    - {call: install_deps, from: "@pypi//:requirements.bzl"}

  python:
    - {call: python_init_rules, from: "{home}//third_party/py:python_init_rules.bzl",
       why: The Python that the build downloads.}
    - {call: python_init_repositories, from: "{home}//third_party/py:python_init_repositories.bzl",
       with: {requirements: "{locks}"}}
    - {call: python_init_toolchains, from: "{home}//third_party/py:python_init_toolchains.bzl"}
    - {call: python_init_pip, from: "{home}//third_party/py:python_init_pip.bzl"}
    - {call: install_deps, from: "@pypi//:requirements.bzl"}

  cuda:
    - {call: cuda_json_init_repository, from: "{cuda}:cuda_json_init_repository.bzl",
       why: "CUDA's repositories. A CPU build loads from them too, and downloads nothing for them."}
    - {load: [CUDA_REDISTRIBUTIONS, CUDNN_REDISTRIBUTIONS],
       from: "@cuda_redist_json//:distributions.bzl"}
    - {load: [cuda_redist_init_repositories, cudnn_redist_init_repository],
       from: "{cuda}:cuda_redist_init_repositories.bzl"}
    - {releases: ..2.20, call: cuda_redist_init_repositories,
       with: {cuda_redistributions: =CUDA_REDISTRIBUTIONS}}
    - {releases: 2.21.., load: [REDIST_VERSIONS_TO_BUILD_TEMPLATES],
       from: "{cuda}:cuda_redist_versions.bzl"}
    - {releases: 2.21.., load: [CCCL_DIST_DICT, CCCL_GITHUB_VERSIONS_TO_BUILD_TEMPLATES],
       from: "@xla//third_party/cccl:workspace.bzl"}
    - releases: 2.21..
      call: cuda_redist_init_repositories
      with:
        cuda_redistributions: =CUDA_REDISTRIBUTIONS | CCCL_DIST_DICT
        redist_versions_to_build_templates:
          =REDIST_VERSIONS_TO_BUILD_TEMPLATES | CCCL_GITHUB_VERSIONS_TO_BUILD_TEMPLATES
    - {call: cudnn_redist_init_repository, with: {cudnn_redistributions: =CUDNN_REDISTRIBUTIONS}}
    - {call: cuda_configure, from: "{cuda}:cuda_configure.bzl", with: {name: local_config_cuda}}
    - {call: nccl_redist_init_repository, from: "{nccl}:nccl_redist_init_repository.bzl"}
    - {call: nccl_configure, from: "{nccl}:nccl_configure.bzl", with: {name: local_config_nccl}}

  nvshmem:
    - {call: nvshmem_json_init_repository, from: "{home}:nvshmem_json_init_repository.bzl"}
    - {load: [NVSHMEM_REDISTRIBUTIONS], from: "@nvshmem_redist_json//:distributions.bzl"}
    - {call: nvshmem_redist_init_repository, from: "{home}:nvshmem_redist_init_repository.bzl",
       with: {nvshmem_redistributions: =NVSHMEM_REDISTRIBUTIONS}}
    - {releases: 2.20, call: nvshmem_configure, from: "{home}:nvshmem_configure.bzl",
       with: {name: local_config_nvshmem}}

  toolchains_last:
    - archive: bazel_skylib
    - archive: rules_cc
    - {block: python, where: {home: "@org_tensorflow"}}
    - {archive: rules_ml_toolchain, why: The Clang that the build downloads.}
    - {call: cc_toolchain_deps, from: "@rules_ml_toolchain//cc_toolchain/deps:cc_toolchain_deps.bzl"}
    - toolchains:
        - "@rules_ml_toolchain//cc_toolchain:lx64_lx64"
        - "@rules_ml_toolchain//cc_toolchain:lx64_lx64_cuda"
    - block: workspaces
    - archive: rules_shell
    - {call: python_wheel_version_suffix_repository, with: {name: tf_wheel_version_suffix},
       from: "@local_xla//third_party/py:python_wheel.bzl"}
    - block: cuda
      where:
        cuda: "@rules_ml_toolchain//third_party/gpus/cuda/hermetic"
        nccl: "@rules_ml_toolchain//third_party/nccl/hermetic"
    - {block: nvshmem, where: {home: "@rules_ml_toolchain//third_party/nvshmem/hermetic"}}

  toolchains_first:
    - archive: rules_shell
    - {archive: rules_ml_toolchain, why: The Clang that the build downloads.}
    - {call: cc_toolchain_deps, from: "@rules_ml_toolchain//cc/deps:cc_toolchain_deps.bzl"}
    - toolchains:
        - "@rules_ml_toolchain//cc:linux_x86_64_linux_x86_64"
        - "@rules_ml_toolchain//cc:linux_x86_64_linux_x86_64_cuda"
        - "@rules_ml_toolchain//cc:linux_aarch64_linux_aarch64"
        - "@rules_ml_toolchain//cc:linux_aarch64_linux_aarch64_cuda"
    - block: first_workspace
    - {load: [rules_shell_dependencies, rules_shell_toolchains],
       from: "@rules_shell//shell:repositories.bzl"}
    - call: rules_shell_dependencies
    - call: rules_shell_toolchains
    - {block: python, where: {home: "@xla"}}
    - block: other_workspaces
    - {load: [nvidia_wheel_versions_repository, python_wheel_version_suffix_repository],
       from: "@xla//third_party/py:python_wheel.bzl"}
    - call: nvidia_wheel_versions_repository
      with:
        name: nvidia_wheel_versions
        versions_source: "@org_tensorflow//ci/official/requirements_updater:nvidia-requirements.txt"
    - {call: python_wheel_version_suffix_repository, with: {name: tf_wheel_version_suffix}}
    - block: cuda
      where: {cuda: "@rules_ml_toolchain//gpu/cuda", nccl: "@rules_ml_toolchain//gpu/nccl"}
    - {block: nvshmem, where: {home: "@rules_ml_toolchain//gpu/nvshmem"}}

# Each on GitHub, by the releases that use it: a commit, or a release's file.
archives:
  io_bazel_rules_closure:
    1.8:
      project: bazelbuild/rules_closure
      commit: 08039ba8ca59f64248bb3b6ae016460fe9c9914f
      sha256: 6691c58a2cd30a86776dd9bb34898b041e37136f2dc7e24cadaeaf599c95c657
    1.9..1.13:
      project: bazelbuild/rules_closure
      commit: dbb96841cc0a5fb2664c37822803b06dab20c7d1
      sha256: a38539c5b5c358548e75b44141b4ab637bba7c4dc02b46b1f62a96d6433f56ae
    1.14:
      project: bazelbuild/rules_closure
      commit: cf1e44edb908e9616030cc83d085989b8e6cd6df
      sha256: e0a111000aeed2051f29fcc7a3f83be3ad8c6c93c186e64beb1ad313f0c7f9f9
    1.15..:
      project: bazelbuild/rules_closure
      commit: 308b05b2419edb5c8ee0471b67a40403df940149
      sha256: 5b00383d08dd71f28503736db0500b6fb4dda47489ff5fc6bed42557c07c6ba9
  bazel_skylib:
    1.14..2.0:
      project: bazelbuild/bazel-skylib
      file: 0.8.0/bazel-skylib.0.8.0.tar.gz
      sha256: 2ef429f5d7ce7111263289644d233707dba35e39696377ebab8b0bc701f7818e
    2.1..2.4:
      project: bazelbuild/bazel-skylib
      file: 0.9.0/bazel_skylib-0.9.0.tar.gz
      sha256: 1dde365491125a3db70731e25658dfdd3bc5dbdfd11b840b3e987ecf043c7ca0
    2.14..2.19:
      project: bazelbuild/bazel-skylib
      file: 1.3.0/bazel-skylib-1.3.0.tar.gz
      sha256: 74d544d96f4a5bb630d465ca8bbcfe231e3594e5aae57e1edbf17a6eb3ca2506
    2.20..:
      project: bazelbuild/bazel-skylib
      file: 1.8.0/bazel-skylib-1.8.0.tar.gz
      sha256: 97e709db2e97b646263b5c5e83e3b00de48c1ae55b9e421e3b5e3f9467d02a3a
  rules_python:
    2.14:
      project: bazelbuild/rules_python
      file: 0.23.1/rules_python-0.23.1.tar.gz
      strip_prefix: rules_python-0.23.1
      sha256: 84aec9e21cc56fbc7f1335035a71c850d1b9b5cc6ff497306f84cced9a769841
    2.15..:
      project: bazelbuild/rules_python
      file: 0.26.0/rules_python-0.26.0.tar.gz
      strip_prefix: rules_python-0.26.0
      sha256: 9d04041ac92a0985e344235f5d946f71ac543f1b1565f2cdbc9a2aaee8adf55b
  rules_cc:
    2.20..:
      project: bazelbuild/rules_cc
      file: 0.1.5/rules_cc-0.1.5.tar.gz
      strip_prefix: rules_cc-0.1.5
      sha256: b8b918a85f9144c01f6cfe0f45e4f2838c7413961a8ff23bc0c6cdf8bb07a3b6
  rules_shell:
    2.20..:
      project: bazelbuild/rules_shell
      file: v0.4.1/rules_shell-v0.4.1.tar.gz
      strip_prefix: rules_shell-0.4.1
      sha256: bc61ef94facc78e20a645726f64756e5e285a045037c7a61f65af2941f4c25e1
  rules_ml_toolchain:
    2.20:
      project: google-ml-infra/rules_ml_toolchain
      commit: 5653e5a0ca87c1272069b4b24864e55ce7f129a1
      sha256: de3b14418657eeacd8afc2aa89608be6ec8d66cd6a5de81c4f693e77bc41bee1
    2.21..:
      project: google-ml-infra/rules_ml_toolchain
      commit: d8cb9c2c168cd64000eaa6eda0781a9615a26ffe
      sha256: 54c1a357f71f611efdb4891ebd4bcbe4aeb6dfa7e473f14fd7ecad5062096616

# Patches to TensorFlow, as {releases, file, why}. Each file is in
# tf_targets/private/full/patches/ and applies with -p1.
patches:
  - releases: 2.20..
    file: op_generator_deps.patch
    why: TensorFlow Serving adds these dependencies to link the generators of cc_ops statically.
