# shellcheck shell=bash
# Sourced by scripts/test and scripts/demo. Installs what they lack, and puts .venv/bin on PATH.
#
#     source scripts/setup.sh          tflibs and a C++ toolchain
#     source scripts/setup.sh --dev    also the linters, and the tools of the tests
#     source scripts/setup.sh --all    also the tools of the long tests
#
# It sets TFLIBS_ROOT to the checkout. PYTHON names the Python for a new .venv.

TFLIBS_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs Debian packages, or says which to install.
tflibs_apt_install() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if command -v apt-get >/dev/null && command -v "${as_root[0]:-apt-get}" >/dev/null; then
    echo "Installing with apt: $*" >&2
    # One unreachable source fails the update, yet the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "$@" >&2 && return
  fi
  echo "Missing packages. Fix: as root, run \`apt-get install $*\`, or your system's like." >&2
  return 1
}

# Takes NEED:PACKAGE pairs. A need is a program on PATH, or a file by its absolute path.
tflibs_require() {
  local pair need missing=()
  for pair in "$@"; do
    need=${pair%%:*}
    [[ $need == /* && -e $need ]] || command -v "$need" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]} == 0)) || tflibs_apt_install "${missing[@]}"
}

# Installs the checkout into .venv, as `python tools/gen.py` does.
tflibs_install() {
  local python=$TFLIBS_ROOT/.venv/bin/python
  "$python" -c '' 2>/dev/null || python=${PYTHON:-python3}
  # Debian and Ubuntu ship this part of Python separately.
  "$python" -c 'import ensurepip' 2>/dev/null || tflibs_apt_install python3-venv || return
  PYTHONPATH=$TFLIBS_ROOT/tools "$python" -m tflibs.bootstrap "$1"
}

# Whether apt's sources are another distribution's, as on Ubuntu, and no Debian mirror is named.
tflibs_lacks_debian_source() {
  [[ -z ${TFLIBS_DEBIAN_MIRROR:-} ]] && command -v apt-get >/dev/null &&
    ! grep -qsx 'ID=debian' /etc/os-release
}

tflibs_setup() {
  local extras="" needs=(g++:g++ ar:binutils update-ca-certificates:ca-certificates)
  if tflibs_lacks_debian_source; then
    # A lean build reads Debian's URL from this file.
    needs+=(/usr/share/python-apt/templates/Debian.info:python-apt-common)
  fi
  if [[ ${1:-} == --dev || ${1:-} == --all ]]; then
    extras="[dev]"
    needs+=(git:git ld.lld:lld npm:npm qemu-x86_64:qemu-user)
    needs+=(wine:wine /usr/lib/wine/wine64:wine64)
    needs+=(cmake:cmake make:make meson:meson ninja:ninja-build pkg-config:pkg-config)
    # TensorFlow's Go binding is built with these.
    needs+=(go:golang-go protoc:protobuf-compiler protoc-gen-go:protoc-gen-go)
    needs+=(/usr/include/google/protobuf/any.proto:libprotobuf-dev)
    needs+=(/usr/share/gocode/src/google.golang.org/protobuf:golang-google-protobuf-dev)
  fi
  if [[ ${1:-} == --all ]]; then
    needs+=(clang-16:clang-16 ip:iproute2)
    needs+=(aarch64-linux-gnu-g++:g++-aarch64-linux-gnu)
  fi
  PATH=$PATH:/usr/sbin tflibs_require "${needs[@]}" || return
  tflibs_install "$extras" || return
  export PATH=$TFLIBS_ROOT/.venv/bin:$PATH
}

tflibs_setup "$@"
