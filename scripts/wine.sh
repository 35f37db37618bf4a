# shellcheck shell=bash
# Sourced after setup.sh. Sets up cargo to build for Windows, and Wine to run the result, all under one folder.

triple=x86_64-pc-windows-gnu
cross_flags=(--locked --release --target "$triple")

# need_windows_target FOLDER: takes Rust's library for Windows from rustup, or else builds it from source.
need_windows_target() {
    local sysroot version library
    sysroot=$(rustc --print sysroot)
    version=$(rustc --version | cut -d' ' -f2)
    library="$1/rust-$version/lib/rustlib/src/rust/library"
    need g++-mingw-w64-x86-64-posix command -v x86_64-w64-mingw32-g++-posix
    install_missing

    # The C++ library is linked statically, so that the program needs no DLL beside it.
    mkdir -p "$1/static"
    cp -u "$(x86_64-w64-mingw32-g++-posix -print-file-name=libstdc++.a)" "$1/static"
    export CC_x86_64_pc_windows_gnu=x86_64-w64-mingw32-gcc-posix CXX_x86_64_pc_windows_gnu=x86_64-w64-mingw32-g++-posix
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc-posix
    cross_flags+=(--config "target.$triple.rustflags=['-L', '$1/static']" --config "target.$triple.runner='wine'")
    cross_environment=(CARGO_TARGET_DIR="$1/target" CARGO_BUILD_BUILD_DIR="$1/target")

    # Only what decodes, measures and bakes has to be fast.
    cross_flags+=(--config profile.release.opt-level=1)
    for crate in ash clap_builder clap_complete codespan-reporting egui egui-wgpu egui-winit epaint fontique glifo glow \
        gltf-json gpu-allocator harfrust moxcms naga pxfm read-fonts skrifa toml vello_common vello_cpu wgpu wgpu-core \
        wgpu-hal wgpu-types windows winit; do
        cross_flags+=(--config "profile.release.package.$crate.opt-level=0")
    done

    if [[ -d $sysroot/lib/rustlib/$triple ]] || { [[ ! -d $library ]] && rustup target add $triple >/dev/null 2>&1; }; then
        return
    elif [[ ! -d $library ]] && command -v micromamba >/dev/null; then
        echo "Installing what is missing, with micromamba: rust-src $version" >&2
        micromamba create --yes --quiet --prefix "$1/rust-$version" --channel conda-forge "rust-src=$version" >&2
    elif [[ ! -d $library ]]; then
        echo "This needs Rust's $triple target. Add it with rustup, or install micromamba, which fetches its source." >&2
        exit 1
    fi
    # Both variables are unstable, so check them when Rust is upgraded.
    cross_environment+=(RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$library")
    cross_flags+=(-Zbuild-std)
}

# cross_cargo VERB [FLAG...]
cross_cargo() {
    env "${cross_environment[@]}" cargo "$1" "${cross_flags[@]}" "${@:2}"
}

# need_wine FOLDER: needs a display.
need_wine() {
    export WINEPREFIX="$1/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    local random="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    [[ -d $WINEPREFIX ]] || wineboot --init 2>/dev/null
    # Windows has this library, and Wine 8 has not.
    [[ -e $random ]] || x86_64-w64-mingw32-gcc-posix -shared -x c - -ladvapi32 -o "$random" <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE p, SIZE_T n) { return SystemFunction036(p, n); }
C
}
