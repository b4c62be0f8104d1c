# shellcheck shell=bash
# Makes a minimal Debian 12 in a folder, with this machine's way to the network, and runs commands in it as root.

# Mounts and processes end with the command. No folder of this machine is ever mounted in a system.
isolated() { unshare --mount --propagation private --pid --fork --kill-child --mount-proc "$@"; }

# inside SYSTEM COMMAND...
inside() {
  local name settings=(HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin)
  for name in $(compgen -e); do
    case $name in *_proxy | *_PROXY | PIP_*) settings+=("$name=${!name}") ;; esac
  done
  # shellcheck disable=SC2016  # The inner shell expands these.
  isolated env --ignore-environment "${settings[@]}" bash -ec '
    mount -t proc proc "$1/proc"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$1/dev/pts"
    mount -t tmpfs tmpfs "$1/dev/shm"
    chroot "$@"
    exit' inside "$@" </dev/null
}

# The lines of a sources.list for the Debian 12 archives that this machine uses, if any.
host_sources() {
  # shellcheck disable=SC2016  # These are apt's placeholders.
  apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Origin: Debian' 'Component: main' |
    awk '$3 ~ /^bookworm(-updates|-security)?$/ && !seen[$3]++'
}

copy_network_settings() {
  local system=$1 file
  for file in /etc/resolv.conf /etc/hosts /etc/pip.conf /usr/local/share/ca-certificates "${PIP_CERT:-}"; do
    [[ ! -e $file ]] || cp --recursive --dereference --parents "$file" "$system"
  done
  for file in ~/.pip/pip.conf "${XDG_CONFIG_HOME:-$HOME/.config}/pip/pip.conf"; do
    [[ ! -f $file ]] || install -D --mode=600 "$file" "$system/root/.config/pip/pip.conf"
  done
  apt-config dump | sed -nE '/^Acquire::(https?::(Proxy|Timeout)(::[^ ]+)?|Retries) /Ip' \
    >"$system/etc/apt/apt.conf.d/90host"
  # With an https mirror, the system has its list of certificates already.
  [[ ! -x $system/usr/sbin/update-ca-certificates ]] || inside "$system" update-ca-certificates
}

make_minimal_debian() {
  local system=$1 sources mirror http_proxy=${http_proxy:-} https_proxy=${https_proxy:-}
  sources=$(host_sources)
  mirror=$(awk '$3 == "bookworm" { print $2 }' <<<"$sources")
  eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
  http_proxy=$http_proxy https_proxy=$https_proxy \
    isolated debootstrap --variant=minbase bookworm "$system" ${mirror:+"$mirror"} | tail -n 3
  [[ -z $mirror ]] || echo "$sources" >"$system/etc/apt/sources.list"
  copy_network_settings "$system"
}
