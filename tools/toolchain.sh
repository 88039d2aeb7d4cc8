# shellcheck shell=bash
# Sourced by the project's scripts: what Rust's toolchain has, and ways to add to it.

# shellcheck disable=SC2034 # used by the scripts that source this
cortex_m_targets=(thumbv6m-none-eabi thumbv7m-none-eabi thumbv7em-none-eabihf thumbv8m.main-none-eabihf)
rustlib=$(rustc --print sysroot)/lib/rustlib
rust_version=$(rustc --version | cut -d' ' -f2)

# has_target TARGET
has_target() {
    compgen -G "$rustlib/$1/lib/libcore-*.rlib" >/dev/null
}

# try_rustup ARGUMENT...: fails without a try if DECIBAN_NO_RUSTUP is set.
try_rustup() {
    [ -z "${DECIBAN_NO_RUSTUP:-}" ] && rustup "$@"
}

# from_conda_forge FOLDER PACKAGE...: installs these in a new environment.
from_conda_forge() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "error: this needs ${*: -1} from conda-forge; please install micromamba" >&2
        return 1
    }
    "$conda" create --yes --quiet --channel conda-forge --prefix "$@" >&2
}

# add_hosted_target TARGET: adds the standard library for an operating system, if it is missing.
add_hosted_target() {
    if has_target "$1" || try_rustup target add "$1"; then
        return
    fi
    local folder
    folder=$(mktemp -d)
    from_conda_forge "$folder/env" --no-deps "rust-std-$1=$rust_version"
    cp -RL "$folder/env/lib/rustlib/$1" "$rustlib/"
    rm -rf "$folder"
}
