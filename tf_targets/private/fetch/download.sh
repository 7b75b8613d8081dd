#!/bin/sh
# Downloads one pinned file into the current folder, through this machine's own apt, pip or conda
# configuration (mirrors, proxies, certificates). Needs no root and changes nothing else.
#
#   download.sh conda FILE SHA256 SUBDIR
#   download.sh debian FILE SHA256 POOL_FOLDER
#   download.sh pip FILE SHA256 PIP_ARGUMENT...
#   download.sh conda-mirror       prints the configured mirror of conda-forge, for tflibs too
set -uf
stall=${TFLIBS_STALL_SECONDS:-30}

debian_mirrors() {
  if [ -n "${TFLIBS_DEBIAN_MIRROR:-}" ]; then
    echo "$TFLIBS_DEBIAN_MIRROR"
    return
  fi
  # shellcheck disable=SC2016 # The field is apt's, not the shell's.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | sort -u
  # On Ubuntu, apt's sources are not Debian's, but python-apt-common knows Debian's URL.
  sed -n 's/^BaseURI: *//p' /usr/share/python-apt/templates/Debian.info 2>/dev/null | sort -u
}

# All that conda and mamba read, the strongest first.
conda_settings() {
  echo "mirrored_channels: conda-forge: ${TFLIBS_CONDA_CHANNEL:-}"
  echo "channels: [${CONDA_CHANNELS:-}]"
  echo "channel_alias: ${CONDA_CHANNEL_ALIAS:-} ${MAMBA_CHANNEL_ALIAS:-}"
  set -- "${MAMBARC:-}" "${CONDARC:-}"
  for folder in "${CONDA_PREFIX:-}" ~ ~/.conda ~/.config/conda "${XDG_CONFIG_HOME:+$XDG_CONFIG_HOME/conda}" \
    "${MAMBA_ROOT_PREFIX:-}" "${CONDA_ROOT:-}" /etc/conda; do
    [ -z "$folder" ] || set -- "$@" "$folder/.mambarc" "$folder/condarc" "$folder/.condarc"
  done
  for rc; do
    [ ! -f "$rc" ] || { tr -d '\000\r' <"$rc" && echo; }
  done
}

# A build has no YAML library, and needs a mirror's password, which no file of ours may hold.
# A mirror of this one channel outranks an alias for all channels, wherever each is set.
conda_mirror() {
  conda_settings | LC_ALL=C awk '
    function expanded(text, done, name) {
      for (done = ""; match(text, /[$]([{][A-Za-z0-9_]+[}]|[A-Za-z0-9_]+)/); text = substr(text, RSTART + RLENGTH)) {
        name = substr(text, RSTART, RLENGTH)
        gsub(/[${}]/, "", name)
        done = done substr(text, 1, RSTART - 1) (name in ENVIRON ? ENVIRON[name] : substr(text, RSTART, RLENGTH))
      }
      return done text
    }
    { sub(/^(\357\273\277|\377\376|\376\377)/, ""); sub(/(^|[ \t])#.*/, "") }
    /^[a-z_]+ *:/ { key = $0; sub(/ *:.*/, "", key) }
    {
      count = split(expanded($0), words, $0 ~ /(^|[ \t])[[{]/ ? "[][{}, \t\"\047]+" : "[ \t\"\047]+")
      for (i = 1; i <= count; i++) {
        word = words[i]
        sub(/[]\/,}]+$/, "", word)
        if (word !~ /:\/\//) channel = word ~ /^[-:]?$/ ? channel : word
        else if (key == "channel_alias") alias = alias ? alias : word "/conda-forge"
        else if (mirror) continue
        else if (key == "custom_channels" && channel ~ /^conda-forge:?$/) mirror = word "/conda-forge"
        else if (key == "mirrored_channels" && channel ~ /^conda-forge:?$/) mirror = word
        else if (key == "channels" && word ~ /\/conda-forge$/) mirror = word
      }
    }
    END { if (mirror alias) print (mirror ? mirror : alias) }'
}

conda_default() {
  for tool in conda mamba micromamba; do
    CONDA_CHANNELS=conda-forge "$tool" info 2>/dev/null
  done | sed -n 's|.* \([a-z]*://.*\)/noarch$|\1|p' | head -n 1
}

from_url() {
  if [ -x /usr/lib/apt/apt-helper ]; then
    /usr/lib/apt/apt-helper -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 \
      -o Acquire::http::Timeout="$stall" -o Acquire::https::Timeout="$stall" \
      download-file "$1" "$PWD/$file" "SHA256:$sha256"
  else
    curl --fail --silent --show-error --location --retry 3 --netrc-optional \
      --connect-timeout "$stall" --speed-limit 1 --speed-time "$stall" --output "$file" "$1" &&
      echo "$sha256  $file" | sha256sum -c -
  fi
}

from_mirrors() { # PATH MIRROR...
  path=$1
  shift
  [ $# -gt 0 ] || echo "This machine's configuration names no mirror."
  for mirror; do
    from_url "${mirror%/}/$path" && return
    rm -f "$file" "$file.FAILED"
  done
  return 1
}

# shellcheck disable=SC2046 # One word for each mirror.
download() {
  case $registry in
  conda) from_mirrors "$1/$file" $(conda_mirror | grep . || conda_default) ;;
  debian) from_mirrors "pool/main/$1/$file" $(debian_mirrors) ;;
  pip) "${TFLIBS_PIP_PYTHON:-python3}" -m pip download --quiet --no-input --no-deps --only-binary=:all: --dest . "$@" ;;
  esac
}

if [ "$1" = conda-mirror ]; then
  conda_mirror
  exit
fi
registry=$1 file=$2 sha256=$3
shift 3
output=$(download "$@" 2>&1)
status=$?
# A URL may hold a password or a token, so only its host is shown.
printf '%s\n' "$output" | sed -e 's|://[^ ]*[^/ ]@|://|g' -e 's|\(://[^/ ]*\)/[^ ]*|\1|g' -e 's|\( url: \)/[^ ]*|\1...|g' >&2
exit $status
