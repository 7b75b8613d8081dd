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

# By their names in apt.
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

# How a base image installs packages. A row applies if one of its `words` is in the image's name.
# Where no row does, or both do, the Dockerfile looks for each `program`.
#
#   install   the command, which the packages follow; `before` and `after` surround it
#   list      prints what is installed
#   renamed   what stands for a package of apt's; `extra` is what only this one needs
package_managers:
  - words: [ubuntu, debian, bullseye, bookworm, trixie, xenial, bionic, focal, jammy, noble]
    program: apt-get
    before: [apt-get update]
    install: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends
    after: [rm -rf /var/lib/apt/lists/*]
    list: dpkg-query --show
  - words: [almalinux, amazonlinux, centos, fedora, oraclelinux, rockylinux, ubi]
    program: dnf
    install: dnf install -y
    after: [dnf clean all]
    list: rpm -qa | sort
    extra: [findutils, gzip, tar, which, xz]
    renamed:
      # A path takes whichever package has it, which differs between these systems.
      curl: [/usr/bin/curl]
      xxd: [/usr/bin/xxd]
      g++: [gcc-c++]
      python3-dev: [python3-devel]
      python-apt-common: []
      # Only EPEL has it, and only the pip package imports it.
      python3-future: []

# Images with neither, as patterns for their names.
no_package_manager:
  - \b(alpine|archlinux|busybox|distroless|gentoo|nixos|opensuse|scratch|suse)\b
  - \b(centos:?[67]|amazonlinux:2|oraclelinux:[67]|ubi7)\b
  - \bubi\d*[-/](minimal|micro)\b
  - \b(almalinux|rockylinux)\b.*\b(minimal|micro)\b

# What NVIDIA's runfiles need, and their option for the toolkit's folder.
runfiles:
  ..10.0: {packages: [perl], option: --toolkitpath}
  10.1..: {packages: [libxml2, xz-utils], option: --installpath}

# The Ubuntus that each CUDA version supports.
ubuntus:
  9.0..9.1: [16.04]
  9.2..10.2: [16.04, 18.04]
  11.0..11.6: [18.04, 20.04]
  11.7..11.8: [18.04, 20.04, 22.04]
  12.0..12.5: [20.04, 22.04]

# For each CUDA version and each major version of cuDNN, where both come from.
#
# NVIDIA has deleted its images of CUDA 9 and 10, and its policy lets those of 11 go too. These are
# installed from the `runfile` and cuDNN's archive, with the hashes that Spack's recipes record.
# The others are nvidia/cuda:TAG-ubuntuVERSION, with packages from NVIDIA's apt source where no tag
# has that cuDNN.
cuda:
  9.0:
    runfile:
      url: https://developer.nvidia.com/compute/cuda/9.0/Prod/local_installers/cuda_9.0.176_384.81_linux-run
      sha256: 96863423feaa50b5c1c5e1b9ec537ef7ba77576a3986652351ae43e66bcd080c
    cudnn:
      7:
        version: 7.6.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-9.0-linux-x64-v7.6.5.32.tgz
        sha256: bd0a4c0090d5b02feec3f195738968690cc2470b9bc6026e6fe8ff245cd261c8
  9.1:
    runfile:
      url: https://developer.nvidia.com/compute/cuda/9.1/Prod/local_installers/cuda_9.1.85_387.26_linux
      sha256: 8496c72b16fee61889f9281449b5d633d0b358b46579175c275d85c9205fe953
    cudnn:
      7:
        version: 7.1.3
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.1.3/cudnn-9.1-linux-x64-v7.1.tgz
        sha256: dd616d3794167ceb923d706bf73e8d6acdda770751492b921ee6827cdf190228
  9.2:
    runfile:
      url: https://developer.nvidia.com/compute/cuda/9.2/Prod/local_installers/cuda_9.2.88_396.26_linux
      sha256: 8d02cc2a82f35b456d447df463148ac4cc823891be8820948109ad6186f2667c
    cudnn:
      7:
        version: 7.6.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-9.2-linux-x64-v7.6.5.32.tgz
        sha256: a2a2c7a8ba7b16d323b651766ee37dcfdbc2b50d920f73f8fde85005424960e4
  10.0:
    runfile:
      url: https://developer.nvidia.com/compute/cuda/10.0/Prod/local_installers/cuda_10.0.130_410.48_linux
      sha256: 92351f0e4346694d0fcb4ea1539856c9eb82060c25654463bfd8574ec35ee39a
    cudnn:
      7:
        version: 7.6.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-10.0-linux-x64-v7.6.5.32.tgz
        sha256: 28355e395f0b2b93ac2c83b61360b35ba6cd0377e44e78be197b6b61b4b492ba
  10.1:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/10.1/Prod/local_installers/cuda_10.1.243_418.87.00_linux.run
      sha256: e7c22dc21278eb1b82f34a60ad7640b41ad3943d929bebda3008b72536855d31
    cudnn:
      7:
        version: 7.6.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-10.1-linux-x64-v7.6.5.32.tgz
        sha256: 7eaec8039a2c30ab0bc758d303588767693def6bf49b22485a2c00bf2e136cb3
      8:
        version: 8.0.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.0.5/cudnn-10.1-linux-x64-v8.0.5.39.tgz
        sha256: 90908495298896b33aa95063a3471f93c36627d7ac01c17dc36d75c65eea4a00
  10.2:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/10.2/Prod/local_installers/cuda_10.2.89_440.33.01_linux.run
      sha256: 560d07fdcf4a46717f2242948cd4f92c5f9b6fc7eae10dd996614da913d5ca11
    cudnn:
      7:
        version: 7.6.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-10.2-linux-x64-v7.6.5.32.tgz
        sha256: 600267f2caaed2fd58eb214ba669d8ea35f396a7d19b94822e6b36f9f7088c20
      8:
        version: 8.1.1
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.1.1/cudnn-10.2-linux-x64-v8.1.1.33.tgz
        sha256: 2a4a7b99a6e9bfa690eb19bb41e49553f2a7a491a5b3abfcae900e166c5b6ebd
  11.0:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.0.3/local_installers/cuda_11.0.3_450.51.06_linux.run
      sha256: b079c4e408adf88c3f1ffb8418a97dc4227c37935676b4bf4ca0beec6c328cc0
    cudnn:
      8:
        version: 8.0.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.0.5/cudnn-11.0-linux-x64-v8.0.5.39.tgz
        sha256: 4e16ee7895deb4a8b1c194b812ba49586ef7d26902051401d3717511898a9b73
  11.1:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.1.1/local_installers/cuda_11.1.1_455.32.00_linux.run
      sha256: 3eae6727086024925ebbcef3e9a45ad379d8490768fd00f9c2d8b6fd9cd8dd8f
    cudnn:
      8:
        version: 8.0.5
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.0.5/cudnn-11.1-linux-x64-v8.0.5.39.tgz
        sha256: 1d046bfa79399dabcc6f6cb1507918754439442ea0ca9e0fbecdd446f9b00cce
  11.2:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.2.2/local_installers/cuda_11.2.2_460.32.03_linux.run
      sha256: 0a2e477224af7f6003b49edfd2bfee07667a8148fe3627cfd2765f6ad72fa19d
    cudnn:
      8:
        version: 8.1.1
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.1.1/cudnn-11.2-linux-x64-v8.1.1.33.tgz
        sha256: 98a8784e92862f20018d20c281b30d4a0cd951f93694f6433ccf4ae9c502ba6a
  11.3:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.3.1/local_installers/cuda_11.3.1_465.19.01_linux.run
      sha256: ad93ea98efced35855c58d3a0fc326377c60917cb3e8c017d3e6d88819bf2934
    cudnn:
      8:
        version: 8.2.0
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.2.0/cudnn-11.3-linux-x64-v8.2.0.53.tgz
        sha256: 7a195dc93a7cda2bdd4d9b73958d259c784be422cd941a9a625aab75309f19dc
  11.4:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.4.4/local_installers/cuda_11.4.4_470.82.01_linux.run
      sha256: 44545a7abb4b66dfc201dcad787b5e8352e5b7ddf3e3cc5b2e9177af419c25c8
    cudnn:
      8:
        version: 8.2.4
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.2.4/cudnn-11.4-linux-x64-v8.2.4.15.tgz
        sha256: 0e5d2df890b9967efa6619da421310d97323565a79f05a1a8cb9b7165baad0d7
  11.5:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.5.2/local_installers/cuda_11.5.2_495.29.05_linux.run
      sha256: 74959abf02bcba526f0a3aae322c7641b25da040ccd6236d07038f81997b73a6
    cudnn:
      8:
        version: 8.3.3
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.3.3/local_installers/11.5/cudnn-linux-x86_64-8.3.3.40_cuda11.5-archive.tar.xz
        sha256: eabe96c75cf03ea4f5379894d914f1f8ae14ceab121989e84b0836d927fb7731
  11.6:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.6.2/local_installers/cuda_11.6.2_510.47.03_linux.run
      sha256: 99b7a73dcc52a52cef4c1fceb4a60c3015ac9b6404082c1677d9efdaba1d4593
    cudnn:
      8:
        version: 8.4.0
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.4.0/local_installers/11.6/cudnn-linux-x86_64-8.4.0.27_cuda11.6-archive.tar.xz
        sha256: d19bdafd9800c79d29e6f6fffa9f9e2c10d1132d6c2ff10b1593e057e74dd050
  11.7:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.7.1/local_installers/cuda_11.7.1_515.65.01_linux.run
      sha256: 52286a29706549b7d0feeb0e7e3eca1b15287c436a69fa880ad385b1be3e04db
    cudnn:
      8:
        version: 8.5.0
        url: https://developer.download.nvidia.com/compute/redist/cudnn/v8.5.0/local_installers/11.7/cudnn-linux-x86_64-8.5.0.96_cuda11-archive.tar.xz
        sha256: 5454a6fd94f008728caae9adad993c4e85ef36302e26bce43bea7d458a5e7b6d
  11.8:
    runfile:
      url: https://developer.download.nvidia.com/compute/cuda/11.8.0/local_installers/cuda_11.8.0_520.61.05_linux.run
      sha256: 9223c4af3aebe4a7bbed9abd9b163b03a1b34b855fbc2b4a0d1b706ac09a5a16
    cudnn:
      8:
        version: 8.9.7
        url: https://developer.download.nvidia.com/compute/cudnn/redist/cudnn/linux-x86_64/cudnn-linux-x86_64-8.9.7.29_cuda11-archive.tar.xz
        sha256: a3e2509028cecda0117ce5a0f42106346e82e86d390f4bb9475afc976c77402e
  12.0: {cudnn: {8: {tag: 12.0.1-cudnn8-devel}}}
  12.1: {cudnn: {8: {tag: 12.1.1-cudnn8-devel}}}
  12.2: {cudnn: {8: {tag: 12.2.2-cudnn8-devel}}}
  12.3:
    cudnn:
      8:
        tag: 12.3.2-devel
        packages: &cudnn8 [libcudnn8=8.9.7.29-1+cuda12.2, libcudnn8-dev=8.9.7.29-1+cuda12.2]
      9: {tag: 12.3.2-cudnn9-devel}
  12.4:
    cudnn: {8: {tag: 12.4.1-devel, packages: *cudnn8}, 9: {tag: 12.4.1-cudnn-devel}}
  12.5:
    cudnn: {8: {tag: 12.5.1-devel, packages: *cudnn8}, 9: {tag: 12.5.1-cudnn-devel}}
