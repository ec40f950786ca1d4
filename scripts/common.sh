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

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This machine has no apt. Going on as if it had the equivalent of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt: ${missing[*]}"
  if [[ ! -v lists_updated ]]; then
    # One unreachable source must not stop an install from the others.
    "${as_root[@]}" apt-get -qq update || say "Some package lists are out of date."
    lists_updated=yes
  fi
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

# Makes `cargo build` work, and sets `llvm_tools` to the directory of LLVM's programs.
need_toolchain() {
  need_packages ca-certificates g++
  if [[ -v LLVM_SYS_221_PREFIX ]]; then
    llvm_tools=$LLVM_SYS_221_PREFIX/bin
  else
    need_packages llvm-22-dev llvm-22-tools clang-22 lld-22
    llvm_tools=$(llvm-config-22 --bindir)
  fi
  [[ -x $llvm_tools/clang ]] || die "there is no clang in $llvm_tools"
  need_rust
}

# Prints the tests passed and failed, from the closing lines of cargo, lit or one of our scripts.
# A test that lit skips has failed: the scripts install all that the tests need.
count_tests() {
  awk '
    /^test result: /                                           { passed += $4; failed += $6 }
    /^  Passed *: +[0-9]+ /                                    { passed += $(NF - 1) }
    /^  (Failed|Timed Out|Unresolved|Unsupported) *: +[0-9]+ / { failed += $(NF - 1) }
    /^[0-9]+ passed, [0-9]+ failed$/                           { passed = $1; failed = $3 }
    END                                                        { print passed + 0, failed + 0 }' "$1"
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
