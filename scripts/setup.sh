# shellcheck shell=bash
# Sourced by the other scripts. Installs what is missing on Debian or Ubuntu, and says so first.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

missing=()

# need PACKAGE COMMAND...: asks for the package unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

has_library() {
    PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -F "$1"
}

# A driver's files are often there with no device behind them, so a GPU counts only with its device node.
has_adapter() {
    compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' && return
    { compgen -G '/usr/share/vulkan/icd.d/*.json' || compgen -G '/etc/vulkan/icd.d/*.json'; } &&
        { compgen -G '/dev/dri/renderD*' || test -e /dev/nvidiactl; }
}

need_to_build_and_draw() {
    need g++ command -v c++
    need libvulkan1 has_library libvulkan.so.1
    need mesa-vulkan-drivers has_adapter
}

install_missing() {
    local packages=("${missing[@]}") as_root=()
    missing=()
    if [[ ${#packages[@]} -eq 0 || $(uname) != Linux ]]; then
        return
    elif ! command -v apt-get >/dev/null; then
        echo "This may need your system's equivalents of: ${packages[*]}" >&2
        return
    fi
    echo "Installing what is missing, with apt-get: ${packages[*]}" >&2
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >&2
}

# need_from_npm PACKAGE VERSION: installs it under target, where node and the shell then find it.
need_from_npm() {
    local folder="$PWD/target/npm/$1-$2"
    need nodejs command -v node
    need npm command -v npm
    install_missing
    if [[ ! -d $folder/node_modules/$1 ]]; then
        echo "Installing what is missing, with npm: $1 $2" >&2
        npm install --silent --prefix "$folder" --no-save --no-package-lock --no-audit --ignore-scripts "$1@$2" >&2
    fi
    export NODE_PATH="$folder/node_modules" PATH="$folder/node_modules/.bin:$PATH"
}
