# shellcheck shell=bash disable=SC2154
# Installs the servers under $home, through this machine's own apt and pip configuration. The
# system's packages stay as they are: Debian's nginx would start a public server of its own.

# Runs a function that fills $home/NAME, unless an earlier run got to its end.
install_once() { # NAME FUNCTION
  local prefix=$home/$1
  mkdir -p "$home"
  (
    flock 9
    [[ ! -e $prefix/installed ]] || exit 0
    echo "Installing $1 into $prefix" >&2
    rm -rf "$prefix"
    mkdir -p "$prefix/bin"
    cd "$prefix" || exit
    "$2" >&2
    touch installed
  ) 9>"$prefix.lock"
}

# Unpacks a package and what it needs into root/. apt checks the archive's signature and hashes.
unpack_package() { # NAME APT_OPTION...
  local file apt=(
    apt-get -qq -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none
    -o Acquire::Retries=3 "${@:2}"
  )
  command -v apt-get >/dev/null || fail "there is no apt-get to fetch $1" "use Debian or Ubuntu"
  mkdir -p apt/{lists,archives}/partial
  # One unreachable source fails the update, yet the others may hold all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --download-only --no-install-recommends "$1" ||
    fail "apt could not download $1" "check apt's sources, or set TFLIBS_DEBIAN_MIRROR"
  for file in apt/archives/*.deb; do dpkg-deb --extract "$file" root; done
  rm -r apt
}

write_launcher() { # NAME WORD...
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"bin/$1"
  chmod +x "bin/$1"
}

unpacked_libraries() {
  local folders=("$PWD"/root/{,usr/}lib/*-linux-gnu) IFS=:
  echo "${folders[*]}"
}

fill_nginx() {
  local found
  if found=$(PATH=$PATH:/usr/sbin command -v nginx); then
    write_launcher nginx "$found"
  else
    unpack_package nginx
    write_launcher nginx env LD_LIBRARY_PATH="$(unpacked_libraries)" "$PWD/root/usr/sbin/nginx"
  fi
}

# Only Debian's unstable suite has BuildBox, and it keeps no old version that could be pinned.
fill_buildbox() {
  local keys=/usr/share/keyrings/debian-archive-keyring.gpg mirror program loader
  [[ -f $keys ]] || fail "Debian's keys are missing" "install debian-archive-keyring"
  mirror=${TFLIBS_DEBIAN_MIRROR:-$(
    # shellcheck disable=SC2016 # The fields are apt's, not the shell's.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/\?$' ||
      sed -n 's/^BaseURI: *//p' /usr/share/python-apt/templates/Debian.info | head -n1
  )} || fail "apt's sources name no Debian mirror" "set TFLIBS_DEBIAN_MIRROR"
  echo "deb [signed-by=$keys] $mirror sid main" >sources.list
  # With no package counted as installed, apt fetches that suite's C library too.
  unpack_package buildbox -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Status=/dev/null
  # Unlike LD_LIBRARY_PATH, the loader's option does not reach the compilers that a worker runs.
  loader=("$PWD"/root/usr/lib/*-linux-gnu/ld-linux*.so.?)
  for program in buildbox-{casd,worker,run-hosttools}; do
    write_launcher "$program" "${loader[0]}" --library-path "$(unpacked_libraries)" \
      "$PWD/root/usr/bin/$program"
  done
}

fill_buildgrid() {
  local pip=(bin/python -m pip --quiet) python=${PYTHON:-python3}
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "BuildGrid needs Python 3.11 or newer" "set PYTHON to one that is"
  "$python" -m venv . || fail "$python cannot make a virtual environment" "install python3-venv"
  {
    "${pip[@]}" download --no-deps --require-hashes --requirement "$settings/buildgrid.txt" &&
      "${pip[@]}" install --no-compile --constraint "$settings/constraints.txt" buildgrid-*.whl
  } ||
    fail "pip could not install BuildGrid" "make \`$python -m pip download\` work on this machine"
}

install_cache() {
  install_once nginx fill_nginx
}

install_executor() {
  install_once buildbox fill_buildbox
  install_once buildgrid fill_buildgrid
}
