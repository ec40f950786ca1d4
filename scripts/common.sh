# shellcheck shell=bash
# What the scripts share: set-up on Debian 12, and counting results. Sourcing it enters the checkout.

set -euo pipefail
export CARGO_TARGET_DIR
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$(dirname "${BASH_SOURCE[0]}")/../target}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

passed=0
failed=0
failures=()

say() { printf '==> %s\n' "$*"; }

die() {
  printf '%s: error: %s\n' "$0" "$*" >&2
  exit 2
}

is_installed() { [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

update_lists() {
  [[ ! -v lists_updated ]] || return 0
  lists_updated=yes
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable source must not stop an install from the others.
  "${as_root[@]}" apt-get -qq update || say "Some package lists are out of date."
}

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This machine has no apt. Going on as if it had the equivalent of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt: ${missing[*]}"
  update_lists
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}"
}

has_rust() {
  local version
  version=$(rustc --version 2>/dev/null | cut -d' ' -f2) && command -v cargo >/dev/null &&
    printf '%s\n' "$1" "$version" | sort --check=quiet --version-sort
}

need_rust() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  has_rust "$oldest" && return
  if command -v rustup >/dev/null; then
    say "Installing with rustup: Rust $oldest, for this build only"
    rustup toolchain install "$oldest" --profile minimal --no-self-update
    export RUSTUP_TOOLCHAIN=$oldest
  else
    say "Rust $oldest or later is needed. Debian's rustc-web takes the place of its older rustc."
    need_packages rustc-web cargo-web
    hash -r
  fi
  has_rust "$oldest" || die "the rustc and cargo first on PATH must be Rust $oldest or later"
}

# Sets `llvm_22_tools` to the programs of the LLVM that the testers and linters use, whichever the
# plugin is built for.
need_llvm_22() {
  if [[ -n ${LLVM_SYS_221_PREFIX-} ]]; then
    llvm_22_tools=$LLVM_SYS_221_PREFIX/bin
  else
    need_packages llvm-22-dev llvm-22-tools clang-22 clang-tools-22 lld-22
    llvm_22_tools=$(llvm-config-22 --bindir)
  fi
}

# Makes `cargo build` work, and sets `llvm_tools` to the programs of the LLVM that it builds for.
need_toolchain() {
  need_packages ca-certificates g++
  if [[ -n ${WAVELIFT_LLVM_PREFIX-} ]]; then
    llvm_tools=$WAVELIFT_LLVM_PREFIX/bin
  else
    need_llvm_22
    llvm_tools=$llvm_22_tools
  fi
  [[ -x $llvm_tools/clang ]] || die "there is no clang in $llvm_tools"
  need_rust
}

apt_offers() {
  command -v apt-get >/dev/null || return 1
  is_installed "$1" && return
  update_lists
  [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# Where an LLVM that apt does not install is kept.
store_of() { realpath -m "${WAVELIFT_LLVM_STORE:-$CARGO_TARGET_DIR/hosts}/$1"; }

# Gets LLVM $1, and makes it the one to build for. It is this Debian's if there is one. Otherwise it
# is a later Debian's if it is newer than 22, and conda-forge's if not.
choose_llvm() {
  local major=$1 store
  [[ $major =~ ^(19|2[0-9])$ ]] || die "--llvm needs a major version from 19 on, not '$major'"
  store=$(store_of "$major")
  export WAVELIFT_LLVM_PREFIX
  if [[ ! -d $store ]] && apt_offers "llvm-$major-dev"; then
    need_packages "llvm-$major-dev" "clang-$major" "clang-tools-$major" "lld-$major"
    WAVELIFT_LLVM_PREFIX=$("llvm-config-$major" --prefix)
  elif ((major > 22)) && command -v apt-get >/dev/null; then
    scripts/unpack-llvm "$major" "$store"
    WAVELIFT_LLVM_PREFIX=$store/usr/lib/llvm-$major
  else
    WAVELIFT_LLVM_PREFIX=$store
    need_conda "$store" {llvmdev,llvm-tools,clang,clangxx,clang-tools,lld}"=$major"
  fi
  build_apart "llvm-$major"
}

# The same for an LLVM 22 whose clang and lld are linked statically.
choose_static_llvm() {
  export WAVELIFT_LLVM_PREFIX
  WAVELIFT_LLVM_PREFIX=$(store_of static)
  scripts/link-static-llvm "$WAVELIFT_LLVM_PREFIX"
  build_apart llvm-static
}

# A build of its own leaves the usual plugin in place. It starts from the usual one's dependencies.
build_apart() {
  local own=$CARGO_TARGET_DIR/$1
  if [[ ! -d $own && -d $CARGO_TARGET_DIR/release ]]; then
    mkdir "$own"
    cp -a --reflink=auto "$CARGO_TARGET_DIR/release" "$own"
  fi
  CARGO_TARGET_DIR=$own
}

# need_conda PREFIX NAME=VERSION...: installs conda-forge's packages there, unless it has them.
need_conda() {
  local prefix=$1 package action=create missing=()
  for package in "${@:2}"; do
    compgen -G "$prefix/conda-meta/${package/=/-}.*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  command -v micromamba >/dev/null ||
    die "apt does not have ${missing[*]}. Install micromamba, which gets them from conda-forge."
  say "Installing with micromamba, into $prefix: ${missing[*]}"
  [[ ! -d $prefix/conda-meta ]] || action=install
  micromamba "$action" --yes --quiet --prefix "$prefix" --channel conda-forge "${missing[@]}" ||
    die "micromamba could not install ${missing[*]}"
}

# Prints the tests passed and failed, from the closing lines of cargo, lit or one of our scripts.
# lit skips only the tests that name other versions of LLVM, and those count as neither.
count_tests() {
  awk '
    /^test result: /                               { passed += $4; failed += $6 }
    /^  Passed *: +[0-9]+ /                        { passed += $(NF - 1) }
    /^  (Failed|Timed Out|Unresolved) *: +[0-9]+ / { failed += $(NF - 1) }
    /^[0-9]+ passed, [0-9]+ failed$/               { passed = $1; failed = $3 }
    END                                            { print passed + 0, failed + 0 }' "$1"
}

# check NAME COMMAND...: runs a command and counts its tests. One that reports none counts as one.
check() {
  local name=$1 log status=0 good bad started=$SECONDS
  shift
  say "$name"
  log=$(mktemp)
  "$@" 2>&1 | tee "$log" || status=$?
  read -r good bad < <(count_tests "$log")
  rm "$log"
  if ((status != 0 || bad > 0)); then
    failures+=("$name")
    ((bad > 0)) || bad=1
  elif ((good == 0)); then
    good=1
  fi
  passed=$((passed + good))
  failed=$((failed + bad))
  say "$name took $((SECONDS - started)) s"
}

# Prints the total, and fails if a test did.
finish() {
  ((failed == 0)) || printf 'FAILED: %s\n' "${failures[@]}"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
