# What `--toolchain pinned` takes. Of each kind, the first row that fits serves. The packages of
# each part are in the rules, in private/toolchain/pins.bzl.
#
#   releases, toolkits   ranges such as 2.5..2.17, which include both ends

# The releases that take the pinned toolchain unless a choice rules it out. No current distribution
# has the compiler and the Python that they need.
by_default: 1.14..1.15

# A GCC must also be one that the toolkit's nvcc takes. The ranges follow what upstream tested, and
# what conda-forge, Spack and EasyBuild build with.
gcc:
  - {part: gcc-12.4, major: 12, releases: 2.12..}
  - {part: gcc-9.5, major: 9, releases: 2.5..2.16}
  - {part: gcc-7.5, major: 7, releases: ..2.8}

# Each has distutils, pipes, six and NumPy. From 2.14 the build downloads its own.
python:
  - {part: python-3.6, releases: ..2.6}
  - {part: python-3.9, releases: 2.7..2.13}

cudnn:
  - {part: cudnn-7.6-cuda-9.2, version: 7.6.5, toolkits: 9.2}
  - {part: cudnn-7.6-cuda-10.0, version: 7.6.5, toolkits: 10.0}
  - {part: cudnn-7.6-cuda-10.1, version: 7.6.5, toolkits: 10.1}
  - {part: cudnn-7.6-cuda-10.2, version: 7.6.5, toolkits: 10.2}
  - {part: cudnn-8.0-cuda-11, version: 8.0.5, toolkits: 11, releases: ..2.4}
  - {part: cudnn-8.1-cuda-11, version: 8.1.0, toolkits: 11, releases: ..2.11}
  - {part: cudnn-8.9-cuda-11, version: 8.9.7, toolkits: 11, releases: 2.12..}
  - {part: cudnn-8.9-cuda-12, version: 8.9.7, toolkits: 12}

# For a release that is ported to a later toolkit, with any compiler.
port: {cuda: cuda-12.2, cudnn: cudnn-8.9-headers}
