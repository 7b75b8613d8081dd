# What `gen --docker` builds on. A range such as 2.5..2.13 includes both ends.

# The distributions, oldest first, each with its default GCC and the compilers that its apt has.
systems:
  - {image: "ubuntu:16.04", default_gcc: 5, GCC: [4.8, 5], Clang: [4.0, 5.0, 6.0, 8]}
  - {image: "ubuntu:18.04", default_gcc: 7, GCC: [4.8, 5, 6, 7, 8], Clang: [6.0, 7, 8, 9, 10]}
  - {image: "ubuntu:20.04", default_gcc: 9, GCC: [7, 8, 9, 10], Clang: [7, 8, 9, 10, 11, 12]}
  - {image: "ubuntu:22.04", default_gcc: 11, GCC: [9, 10, 11, 12], Clang: [11, 12, 13, 14, 15]}
  - {image: "debian:12", default_gcc: 12, GCC: [11, 12], Clang: [13, 14, 15, 16]}
  - {image: "ubuntu:24.04", default_gcc: 13, GCC: [9, 10, 11, 12, 13, 14], Clang: [14, 15, 16, 17, 18]}

# The system whose Python and GCC suit a build. The nearest other one stands in where this one
# has no image for the CUDA version, or lacks the compiler.
preferred:
  - {kernels: lean, releases: 2.14.., image: "debian:12"}
  - {kernels: full, releases: ..2.0, image: "ubuntu:16.04"}
  - {kernels: full, releases: 2.1..2.4, image: "ubuntu:18.04"}
  - {kernels: full, releases: 2.5..2.13, image: "ubuntu:20.04"}
  - {kernels: full, releases: 2.14..2.17, image: "ubuntu:22.04"}
  - {kernels: full, releases: 2.18.., image: "ubuntu:24.04"}

packages:
  # pip brings the wheel with Eigen's headers. On Ubuntu, python-apt-common names Debian's mirror.
  - kernels: lean
    releases: 2.14..
    names: [ca-certificates, curl, g++, python-apt-common, python3-pip]
  - kernels: full
    releases: 1.8..
    names: [ca-certificates, curl, g++, git, patch, python3, unzip, zip]
  # These run the installed Python. Its pip is too old for today's wheels, so apt brings the modules.
  - {kernels: full, releases: ..2.13, names: [python3-dev, python3-future, python3-numpy, python3-six]}
  # XLA embeds files with xxd.
  - {kernels: full, releases: 2.14.., names: [xxd]}

# NVIDIA's images are nvidia/cuda:TAG-ubuntuVERSION. For each CUDA version: its Ubuntus, and for
# each major version of cuDNN the tag, with packages from NVIDIA's apt source where no tag has it.
cuda:
  9.0: {ubuntu: [16.04], cudnn: {7: {tag: 9.0-cudnn7-devel}}}
  9.1: {ubuntu: [16.04], cudnn: {7: {tag: 9.1-cudnn7-devel}}}
  9.2: {ubuntu: [16.04, 18.04], cudnn: {7: {tag: 9.2-cudnn7-devel}}}
  10.0: {ubuntu: [16.04, 18.04], cudnn: {7: {tag: 10.0-cudnn7-devel}}}
  10.1: {ubuntu: [16.04, 18.04], cudnn: {7: {tag: 10.1-cudnn7-devel}, 8: {tag: 10.1-cudnn8-devel}}}
  10.2: {ubuntu: [16.04, 18.04], cudnn: {7: {tag: 10.2-cudnn7-devel}, 8: {tag: 10.2-cudnn8-devel}}}
  11.0: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.0.3-cudnn8-devel}}}
  11.1: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.1.1-cudnn8-devel}}}
  11.2: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.2.2-cudnn8-devel}}}
  11.3: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.3.1-cudnn8-devel}}}
  11.4: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.4.3-cudnn8-devel}}}
  11.5: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.5.2-cudnn8-devel}}}
  11.6: {ubuntu: [18.04, 20.04], cudnn: {8: {tag: 11.6.2-cudnn8-devel}}}
  11.7: {ubuntu: [18.04, 20.04, 22.04], cudnn: {8: {tag: 11.7.1-cudnn8-devel}}}
  11.8: {ubuntu: [18.04, 20.04, 22.04], cudnn: {8: {tag: 11.8.0-cudnn8-devel}}}
  12.0: {ubuntu: [20.04, 22.04], cudnn: {8: {tag: 12.0.1-cudnn8-devel}}}
  12.1: {ubuntu: [20.04, 22.04], cudnn: {8: {tag: 12.1.1-cudnn8-devel}}}
  12.2: {ubuntu: [20.04, 22.04], cudnn: {8: {tag: 12.2.2-cudnn8-devel}}}
  12.3:
    ubuntu: [20.04, 22.04]
    cudnn:
      8:
        tag: 12.3.2-devel
        packages: &cudnn8 [libcudnn8=8.9.7.29-1+cuda12.2, libcudnn8-dev=8.9.7.29-1+cuda12.2]
      9: {tag: 12.3.2-cudnn9-devel}
  12.4:
    ubuntu: [20.04, 22.04]
    cudnn: {8: {tag: 12.4.1-devel, packages: *cudnn8}, 9: {tag: 12.4.1-cudnn-devel}}
  12.5:
    ubuntu: [20.04, 22.04]
    cudnn: {8: {tag: 12.5.1-devel, packages: *cudnn8}, 9: {tag: 12.5.1-cudnn-devel}}
