# How far each build is proven, on TensorFlow's real source. The tiers, weakest first:
#
#   generated    the files render, parse and pass buildifier
#   analysed     Bazel has analysed the build
#   built        it has compiled and linked
#   ran on CPU   a program linked against it gave the right results
#   ran on GPU   the same on a GPU
#
# A miniature fixture proves a rule and never a release, so it raises no tier.
default: generated
proven:
  - {version: 2.14.1, kernels: lean, origin: debian, device: cpu, os: linux, tier: ran on CPU}
