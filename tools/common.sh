# shellcheck shell=bash
# Sourced by the project's scripts: moves to the checkout, and names what they all build.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck source=tools/toolchain.sh
. tools/toolchain.sh
mkdir -p "${CARGO_TARGET_DIR:-target}"
build_dir=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)

# The host program, built on first use.
deciban() {
    cargo run --quiet --locked --package deciban-cli -- "$@"
}

# target_of BOARD
target_of() {
    case $1 in
    microbit | pico) echo thumbv6m-none-eabi ;;
    mps2-m3) echo thumbv7m-none-eabi ;;
    mps2-m33) echo thumbv8m.main-none-eabihf ;;
    mps2) echo thumbv7em-none-eabihf ;;
    esac
}

# build_image PACKAGE BINARY BOARD: prints the path of the image.
build_image() {
    cargo build --quiet --locked --package "$1" --bin "$2" --profile firmware --target "$(target_of "$3")" &&
        echo "$build_dir/$(target_of "$3")/firmware/$2"
}

# Installs the emulator of the Raspberry Pi Pico.
set_up_pico_emulator() {
    tools/setup node:nodejs npm:npm python3:python3
    [ -d firmware/pico/emulator/node_modules/rp2040js ] || npm ci --silent --prefix firmware/pico/emulator >&2
}

# Designs the plans that the benchmarks compile in.
design_benchmark_plans() {
    export DECIBAN_PLANS=$build_dir/benchmark-plans
    mkdir -p "$DECIBAN_PLANS"
    local name options
    while read -r name options; do
        # shellcheck disable=SC2086 # the options are several words
        deciban plan $options --rust "$DECIBAN_PLANS/$name.rs" --c "$DECIBAN_PLANS/$name.h" >/dev/null
    done <firmware/benchmarks/plans.txt
}

# python_with PACKAGE...: prints the folder of programs of a Python environment that has these.
python_with() {
    if [ ! -x "$build_dir/python/bin/pip" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || tools/setup python3-venv:python3-venv
        python3 -m venv "$build_dir/python"
    fi
    "$build_dir/python/bin/pip" install --quiet "$@" >&2 && echo "$build_dir/python/bin"
}
