# shellcheck shell=bash
# The steps that the scripts share. Their messages go to standard error.

root=$(CDPATH='' cd -- "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Unlike MPICH, Open MPI must be told that it may run as root, as in a container, and with more ranks than cores.
# Versions 4 and 5 have different names for the second.
export OMPI_ALLOW_RUN_AS_ROOT=${OMPI_ALLOW_RUN_AS_ROOT-1} OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=${OMPI_ALLOW_RUN_AS_ROOT_CONFIRM-1}
export OMPI_MCA_rmaps_base_oversubscribe=${OMPI_MCA_rmaps_base_oversubscribe-1}
export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy-:oversubscribe}

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the running script, if the first argument asks for it.
help_if_asked() {
  [[ ${1-} == -h || ${1-} == --help ]] || return 0
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
  exit 0
}

# Within a git hook, these variables would turn every git command on the project's own repository.
leave_git_hook() {
  local variables
  mapfile -t variables < <(git rev-parse --local-env-vars)
  unset "${variables[@]}"
}

# commit_of REF: prints the full hash.
commit_of() {
  git -C "$root" rev-parse --verify --quiet "$1^{commit}" ||
    die "'$1' is no revision of this repository: in a shallow clone, fetch it first"
}

# The KiB that new processes can have, or nothing if the system does not say.
free_memory() {
  local free limit
  free=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo 2>/dev/null) || return 0
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || true # A container's, in bytes.
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < free)); then free=$((limit / 1024)); fi
  echo "$free"
}

# How many compilers, linters or tests to run at once: one for each core that has the memory for it.
parallel_jobs() {
  local kib_per_job=1500000 # What the heaviest files take to compile with sanitizers, and some to spare.
  local jobs free
  # nproc obeys OpenMP's variables, which are meant for the benchmarks.
  jobs=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  free=$(free_memory)
  if [[ -n $free ]] && ((free / kib_per_job < jobs)); then jobs=$((free / kib_per_job)); fi
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 1 ? jobs : 1))}"
}

# Prints which of apt's MPI libraries to use. On Ubuntu 24.04 and the systems built on it, MPICH's `mpiexec -n 2`
# starts two separate jobs of one rank (Launchpad bug 2072338).
system_mpi() {
  if grep -qsE '_CODENAME="?noble' "${WAVEBENCH_OS_RELEASE:-/etc/os-release}"; then echo openmpi; else echo mpich; fi
}

# needs_open_mpi FOLDER: whether that build would use, or remembers, a system MPI that may be the broken MPICH.
# A library that the user installed elsewhere is left alone.
needs_open_mpi() {
  local wrapper open_mpi
  [[ $(system_mpi) == openmpi && -z ${MPI_HOME-} ]] && open_mpi=$(command -v mpicxx.openmpi) || return 1
  wrapper=$(sed -n 's|^MPI_CXX_COMPILER:[A-Z]*=/|/|p' "$1/CMakeCache.txt" 2>/dev/null) || true
  wrapper=${wrapper:-$(command -v mpicxx || true)}
  [[ -z $wrapper || ($wrapper != *.openmpi && ${wrapper%/*} -ef ${open_mpi%/*}) ]]
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  local mpi=()
  has cmake || die "cmake is not installed"
  if needs_open_mpi "$root/build/$1"; then
    # CMake asks the wrapper for its headers and libraries only if it remembers none.
    mpi=('-UMPI_CXX_*' "-DMPI_CXX_COMPILER=$(command -v mpicxx.openmpi)"
      "-DMPIEXEC_EXECUTABLE=$(command -v mpiexec.openmpi)")
  fi
  (
    cd "$root" || exit
    # Unlike -G, the variable leaves a folder that was configured with another generator as it is.
    if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
    cmake --preset "$1" "${mpi[@]}" "${@:2}" >&2
  ) || die "the $1 build could not be configured"
}

# build PRESET TARGET
build() {
  say "Building $2 in build/$1"
  cmake --build "$root/build/$1" --target "$2" --parallel "$(parallel_jobs)" >&2 || die "the $1 build failed"
}

# pip_install FOLDER PIP_ARGUMENT...: installs into a virtual environment, which is made if need be.
pip_install() {
  local venv=$1 python=python3
  shift
  if [[ ! -x $venv/bin/pip ]]; then
    "$root/scripts/install" venv || exit
    # The interpreter whose venv module apt has just supplied, whatever comes first on PATH.
    if has apt-get; then python=/usr/bin/python3; fi
    say "Making ${venv#"$root"/}"
    "$python" -m venv "$venv" || die "could not make $venv"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
}

# install_package FOLDER BUILD_NAME: installs the working tree's Python package into a virtual environment. The
# tools that build it go there too, and the build stays in build/BUILD_NAME, so that the next one is quick.
install_package() {
  say "Building the Python package in build/$2"
  { pip_install "$1" --requirement "$root/scripts/wheel-requirements.txt" &&
    CMAKE_BUILD_PARALLEL_LEVEL=$(parallel_jobs) pip_install "$1" --no-build-isolation \
      "--config-settings=build-dir=build/$2" "$root"; } || die "the Python package could not be built"
}

# conda_install FOLDER PACKAGE...: installs from conda-forge, unless the folder has just those packages already.
conda_install() {
  local prefix=$1
  shift
  [[ $(cat "$prefix/requested" 2>/dev/null) != "$*" ]] || return 0
  has micromamba || die "micromamba is not installed, and is needed for conda-forge's $*"
  say "Installing conda-forge's $* in ${prefix#"$root"/}"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    die "micromamba could not install: $*"
  echo "$*" >"$prefix/requested"
}

# test_on_mpi MPI_PREFIX BUILD_NAME TARGET TESTS EXCEPT [CMAKE_OPTION...]
# Builds TARGET in build/BUILD_NAME with that MPI library, which must be able to spawn, and runs the tests whose
# names match the regular expression TESTS, and not EXCEPT if that is not empty.
test_on_mpi() {
  local prefix=$1 name=$2 target=$3 tests=$4 except=$5 ctest
  [[ -x $prefix/bin/mpiexec && -x $prefix/bin/mpicxx ]] || die "$prefix/bin has no mpiexec and mpicxx"
  configure release -B "build/$name" -DWAVEBENCH_CUDA=OFF "${@:6}" \
    "-DMPI_CXX_COMPILER=$prefix/bin/mpicxx" "-DMPIEXEC_EXECUTABLE=$prefix/bin/mpiexec"
  build "$name" "$target"
  ctest=$(command -v ctest)
  # The launcher finds its helpers on PATH.
  PATH=$prefix/bin:$PATH WAVEBENCH_REQUIRE_SPAWN=1 \
    "$ctest" --test-dir "$root/build/$name" --output-on-failure --no-tests=error -R "$tests" ${except:+-E "$except"}
}
