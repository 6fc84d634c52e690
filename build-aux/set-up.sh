# shellcheck shell=bash disable=SC2034
# What build-aux/warpglass, test, lint and make-deb share: installing what is missing, and building.
# It all prints to standard error, which leaves standard output to the program.
#
#   WARPGLASS_BUILD_DIR       where to build; build/ in the checkout by default
#   WARPGLASS_MESON_OPTIONS   more options for meson setup, such as -Dwerror=true
#   WARPGLASS_CUDA_ROOT       the CUDA to use, instead of searching for one

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${WARPGLASS_BUILD_DIR:-$source_dir/build}

# One need a line: Debian's package, then how any system shows that it has it, as a command or as a
# pkg-config module with its oldest version. A package with neither is data that desktops already have.
program_needs='
gcc command cc
libc6-dev
g++ command c++
binutils command objcopy
libc-bin command ldd
meson command meson
ninja-build command ninja
pkg-config command pkg-config
python3 command python3
gettext command msgfmt
libxml2-utils command xmllint
libglib2.0-dev module gio-2.0 2.74
libcmark-dev module libcmark 0.29
libicu-dev module icu-i18n 60
libdw-dev module libdw 0.180
libopenblas0
libjson-glib-dev module json-glib-1.0 1.6
libgdk-pixbuf-2.0-dev module gdk-pixbuf-2.0 2.40
libcairo2-dev module cairo 1.16
libpango1.0-dev module pangocairo 1.50
fonts-cantarell
fonts-dejavu-core'

window_needs='
libgtk-4-dev module gtk4 4.8
libadwaita-1-dev module libadwaita-1 1.2
libgtksourceview-5-dev module gtksourceview-5 5.6
libepoxy-dev module epoxy 1.5
libgl1-mesa-dri
libglx-mesa0
libegl1
libgles2
libopengl0
adwaita-icon-theme
librsvg2-common
shared-mime-info'

test_needs='
locales
bash-completion
poppler-utils command pdftotext
ffmpeg command ffmpeg
chromium command chromium
man-db command man
make command make
cmake command cmake
openssh-client command ssh'

window_test_needs='
xvfb command Xvfb
xdotool command xdotool
weston command weston
appstream command appstreamcli
desktop-file-utils command desktop-file-validate'

wants_window() {
  [[ " ${WARPGLASS_MESON_OPTIONS:-} " != *' -Dgui=false '* ]]
}

if wants_window; then
  program_needs+=$window_needs
  test_needs+=$window_test_needs
fi

say() {
  printf '%s\n' "$@" >&2
}

give_up() {
  say "$@"
  exit 2
}

has_apt() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# is_present PACKAGE [command NAME | module NAME VERSION]
is_present() {
  case ${2:-} in
    command) command -v "$3" >/dev/null ;;
    module) pkg-config --atleast-version="$4" "$3" 2>/dev/null ;;
    *) ! has_apt || dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
  esac
}

# Prints the lines of its arguments that name something missing.
missing_needs() {
  local need
  while read -ra need; do
    ((${#need[@]} == 0)) || is_present "${need[@]}" || echo "${need[*]}"
  done < <(printf '%s\n' "$@")
}

list_needs_and_give_up() {
  local package kind name version
  say "Warpglass needs these. Install them with this system's package manager, then run this again."
  while read -r package kind name version; do
    case $kind in
      command) say "  the command $name (on Debian 12, $package)" ;;
      module) say "  $name $version or later, with its headers (on Debian 12, $package)" ;;
      *) say "  $package" ;;
    esac
  done <<<"$1"
  exit 2
}

install_packages() {
  local as_root=() answer
  say "These system packages are missing: $*"
  if ((EUID != 0)); then
    local advice="Install them as root, then run this again: apt-get install --no-install-recommends $*"
    [[ -t 0 && -n $(command -v sudo) ]] || give_up "$advice"
    read -rp "Install them with sudo apt-get? [y/N] " answer || true
    [[ $answer == [yY]* ]] || give_up "$advice"
    as_root=(sudo)
  fi

  say "Installing them with apt-get."
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0)
  # One broken source need not stop packages that come from the others.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install --yes --no-install-recommends "$@" >&2 </dev/null ||
    give_up "apt-get could not install them. Mend what it reports above, then run this again."
}

# require NEEDS...: each argument is one or more lines like those of program_needs.
require() {
  local missing packages
  missing=$(missing_needs "$@")
  if [[ -n $missing ]] && has_apt; then
    mapfile -t packages < <(cut -d' ' -f1 <<<"$missing")
    install_packages "${packages[@]}"
    # An older release has the packages, but not at the versions.
    missing=$(missing_needs "$@")
  fi
  [[ -z $missing ]] || list_needs_and_give_up "$missing"
}

# CUDA 13 needs driver 580 and a GPU of compute capability 7.5.
gpu_needs_cuda_12() {
  nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
    awk -F', ' '$1 ~ /^[0-9]/ && ($1 + 0 < 580 || $2 + 0 < 7.5) { old = 1 } END { exit !old }'
}

# list_wheels 12|13
list_wheels() {
  if (($1 == 12)); then
    printf '%s\n' nvidia-cuda-{runtime,nvrtc,nvcc,cccl}-cu12'==12.9.*'
  else
    printf '%s\n' nvidia-cuda-{runtime,nvrtc,crt,cccl,nvcc,profiler-api}'==13.0.*' 'nvidia-nvvm==13.0.*'
  fi
}

download_cuda() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/warpglass/cuda major=13 wheels
  ! gpu_needs_cuda_12 || major=12
  mapfile -t wheels < <(list_wheels "$major")

  python3 -m pip --version >/dev/null 2>&1 || require 'python3-pip command pip3' ca-certificates
  say "Downloading NVIDIA's wheels from PyPI into $folder (up to 500 MB on disk, under NVIDIA's licence):" "  ${wheels[*]}"
  # A download that is cut short must not pass for a whole one.
  rm -rf "$folder.part"
  PIP_ROOT_USER_ACTION=ignore \
    python3 -m pip install --quiet --no-deps --only-binary :all: --target "$folder.part" "${wheels[@]}" >&2 ||
    give_up "The download failed. Check the network and run this again, or set WARPGLASS_CUDA_ROOT to a CUDA of your own."
  rm -rf "$folder"
  mv "$folder.part" "$folder"
}

require_cuda() {
  "$source_dir/build-aux/cuda/find.py" "${WARPGLASS_CUDA_ROOT:-}" >/dev/null && return
  [[ -z ${WARPGLASS_CUDA_ROOT:-} ]] || give_up "Correct WARPGLASS_CUDA_ROOT, or unset it to have CUDA found or downloaded."
  download_cuda
}

# built_cuda KEY: a value of what find.py printed when the build was set up.
built_cuda() {
  sed -n "s/^$1=//p" "$build_dir/build-aux/cuda/found.txt" 2>/dev/null
}

has_lost_cuda() {
  local libraries library
  IFS=: read -ra libraries <<<"$(built_cuda libraries)"
  for library in "${libraries[@]}"; do
    [[ -e $library ]] || return 0
  done
  return 1
}

configure() {
  local options
  read -ra options <<<"${WARPGLASS_MESON_OPTIONS:-}"
  [[ -z ${WARPGLASS_CUDA_ROOT:-} ]] || options+=("-Dwith_cuda=$WARPGLASS_CUDA_ROOT")

  if [[ -f $build_dir/build.ninja ]]; then
    ((${#options[@]} > 0)) || has_lost_cuda || return 0
    options+=(--reconfigure)
  fi
  meson setup "${options[@]}" "$build_dir" "$source_dir" >&2 || give_up "meson could not set up $build_dir."
}

# build TARGET
build() {
  # A build keeps the CUDA that it was set up with, wherever that came from, for as long as it is there.
  if [[ -n ${WARPGLASS_CUDA_ROOT:-} || ! -f $build_dir/build.ninja ]] || has_lost_cuda; then
    require_cuda
  fi
  configure
  ninja -C "$build_dir" -n "$@" 2>/dev/null | grep -q 'no work to do' && return
  ninja -C "$build_dir" "$@" >&2 || give_up "The build failed. Mend what it reports above, or delete $build_dir to start afresh."
}
