# shellcheck shell=bash
# What the scripts share: installing packages and building. Source it. All chatter goes to stderr,
# and nothing here reads stdin, which may hold a board.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cores=$(nproc 2>/dev/null || echo 2)

# shellcheck disable=SC2034  # For the scripts that source this one.
{
  command_packages=(g++ cmake ninja-build git libtbb-dev libhwy-dev libcli11-dev libfmt-dev
    nlohmann-json3-dev libssl-dev ocl-icd-opencl-dev opencl-clhpp-headers)
  test_packages=("${command_packages[@]}" libgtest-dev libbenchmark-dev python3
    pocl-opencl-icd)
  # ASan and UBSan, with our assertions and the standard library's.
  sanitizer_flags="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all"
  sanitizer_flags+=" -D_GLIBCXX_ASSERTIONS"
}

say() { echo "${0##*/}: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# require_packages PACKAGE...: installs those that are missing. Without apt it only remembers them,
# for `build` to name if configuring fails.
require_packages() {
  wanted_packages="${wanted_packages-} $*"
  has_apt || return 0
  local installed package missing=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local by_hand="as root, run: apt-get install ${missing[*]}"
  ((EUID == 0)) || command -v sudo >/dev/null || fail "packages are missing; $by_hand"
  say "installing ${missing[*]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install the packages; $by_hand"
}

# python_with MODULE...: prints a Python that has the modules, after installing Debian's packages of
# them if none has. The python3 on the PATH may be one that does not see those packages.
python_with() {
  local python imports
  imports=$(printf 'import %s\n' "$@")
  for python in python3 /usr/bin/python3; do
    "$python" -c "$imports" </dev/null 2>/dev/null && echo "$python" && return
  done
  require_packages python3 "${@/#/python3-}"
  /usr/bin/python3 -c "$imports" </dev/null 2>/dev/null || fail "this needs Python 3 with: $*"
  echo /usr/bin/python3
}

# Configures on first use, and again if the flags, the checkout's place or the packages change.
configure() {
  local dir=$1 stamp="$root ${*:2}" generator=()
  [[ $dir/.flags -nt /var/lib/dpkg/status && $(<"$dir/.flags") == "$stamp" ]] && return
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$dir/CMakeCache.txt"; then
    rm -rf "$dir/CMakeCache.txt" "$dir/CMakeFiles"
    if command -v ninja >/dev/null; then generator=(-G Ninja); fi
  fi
  say "configuring $dir"
  cmake -S "$root" -B "$dir" --log-level=WARNING "${generator[@]}" "${@:2}" ||
    fail "configuring failed; this needs a C++20 compiler and what Debian calls${wanted_packages-}"
  echo "$stamp" >"$dir/.flags"
}

# build DIR TARGET [CMAKE_FLAG...]: brings a target up to date, silently if it already is.
build() {
  local dir=$1 target=$2
  mkdir -p "$dir" || fail "cannot create $dir"
  (
    set -o pipefail
    # Scripts that start together, as in a pipeline or a job array, take turns.
    if command -v flock >/dev/null; then flock 9; fi
    configure "$dir" "${@:3}" || exit
    cmake --build "$dir" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" |
      sed -u '/Re-checking globbed directories/d; /Looking up the commit/d; /^ninja: no work to do/d' ||
      fail "the build failed"
  ) 9>"$dir/.lock" </dev/null >&2
}

# python_tools PACKAGE...: prints the Python of a virtual environment that has these from PyPI.
# Debian 12 has no nanobind, and lets pip install nothing outside such an environment.
python_tools() {
  local dir=$root/build-python python=python3 stamp
  require_packages python3-dev python3-venv
  if has_apt; then python=/usr/bin/python3; fi # The one that those packages belong to.
  stamp=$dir/.has-$(cksum <<<"$root $*" | cut -d ' ' -f 1)
  if [[ ! -f $stamp || ! -x $dir/bin/python ]]; then
    say "installing $* in $dir"
    { "$python" -m venv "$dir" && "$dir/bin/python" -m pip install --quiet "$@"; } </dev/null >&2 ||
      return
    touch "$stamp"
  fi
  echo "$dir/bin/python"
}

# Sets test_flags, with which the scripts that share build-test/ configure it.
choose_test_flags() {
  local python nanobind
  nanobind=$(grep -o 'nanobind[<=>][^"]*' "$root/pyproject.toml")
  test_flags=("-DNQUEENS_WERROR=${NQUEENS_WERROR:-OFF}")
  if python=$(python_tools "$nanobind" tqdm numpy); then
    test_flags+=(-DNQUEENS_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$python")
  else
    say "warning: with no nanobind, the Python package will not be built or tested"
    test_flags+=(-DNQUEENS_BUILD_PYTHON=OFF)
  fi
}

# share_objects FOLDER: lets builds of any copy of the source in FOLDER reuse each other's objects.
# Paths are compared relative to the build's folder, which must be directly under its copy's root.
share_objects() {
  require_packages ccache
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$1
  export CCACHE_DIR=${CCACHE_DIR:-$root/build-ccache}
  export CCACHE_DEPEND=1 # A miss then costs no run of the preprocessor.
}

# run_tests DIR [CTEST_ARG...]
run_tests() {
  ctest --test-dir "$1" --parallel "$cores" --output-on-failure --no-tests=error "${@:2}"
}
