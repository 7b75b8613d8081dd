# How far each build is proven, on TensorFlow's real source or wheel. The tiers, weakest first:
#
#   generated    the files render, parse and pass buildifier
#   analysed     Bazel has analysed the build
#   built        it has compiled and linked
#   a part ran on GPU   some of its kernels were built, and gave the right results there
#   ran on CPU   a program linked against it gave the right results
#   ran on GPU   the same on a GPU
#
# A miniature fixture proves a rule and never a release, so it raises no tier.
# After a change, put what `tflibs releases --markdown` prints into docs/tiers.md.
default: generated
proven:
  # A one-off trial with substitutes for some dependencies, which CI does not repeat. docs/tiers.md has its limits.
  - {releases: 1.14.0, kernels: full, origin: upstream, device: cpu, os: linux, tier: ran on CPU, trial: true}
  - {releases: 1.14.0, kernels: full, origin: upstream, device: cuda, os: linux, tier: a part ran on GPU, trial: true}
  - {releases: 1.8.0, kernels: full, origin: upstream, device: cpu, os: linux, tier: analysed, trial: true}
  - {releases: 1.8.0, kernels: full, origin: upstream, device: cuda, os: linux, tier: analysed, trial: true}
  - {releases: 1.15.5, kernels: full, origin: upstream, device: cpu, os: linux, tier: analysed, trial: true}
  - {releases: 2.1.0, kernels: full, origin: upstream, device: cpu, os: linux, tier: analysed, trial: true}
  - {releases: 2.5.0, kernels: full, origin: upstream, device: cpu, os: linux, tier: analysed, trial: true}
  - {releases: 2.14.1, kernels: lean, origin: debian, device: cpu, os: linux, tier: ran on CPU}
  - {releases: 2.14.1, kernels: lean, origin: debian, device: cuda, os: linux, tier: ran on GPU}
  # Under Wine.
  - {releases: 2.14.1, kernels: lean, origin: debian, device: cpu, os: windows, tier: ran on CPU}
  - {releases: 2.12..2.22.1, kernels: prebuilt, origin: wheel, device: cpu, os: linux, tier: ran on CPU}
  - {releases: 2.12..2.22.0, kernels: prebuilt, origin: wheel, device: cuda, os: linux, tier: ran on CPU}
