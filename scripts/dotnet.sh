# shellcheck shell=bash
# Sourced after setup.sh by the scripts that build C#. None of it needs a package feed.

# Finds or installs version 8 of the .NET SDK, and Mono, which stands for .NET Framework.
need_dotnet() {
    local folder="$PWD/target/dotnet"
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
    need mono-devel test -e /usr/lib/mono/4.8-api/Facades/netstandard.dll
    if [[ ! -x $folder/lib/dotnet/dotnet ]] && ! has_dotnet; then
        if command -v micromamba >/dev/null; then
            echo "Installing what is missing, with micromamba: dotnet-sdk 8" >&2
            micromamba create --yes --quiet --prefix "$folder" --channel conda-forge dotnet-sdk=8 >&2
        elif apt-cache show dotnet-sdk-8.0 >/dev/null 2>&1; then
            need dotnet-sdk-8.0 false
        else
            echo "This needs the .NET 8 SDK. Install dotnet-sdk-8.0 from Microsoft, or micromamba, which fetches it." >&2
            exit 1
        fi
    fi
    install_missing
    if [[ -x $folder/lib/dotnet/dotnet ]]; then
        export DOTNET_ROOT="$folder/lib/dotnet" PATH="$folder/lib/dotnet:$PATH"
    fi
}

has_dotnet() {
    [[ $(dotnet --version 2>/dev/null) == 8.* ]]
}

# dotnet_in SCRATCH VERB PROJECT [FLAG...]: writes only under SCRATCH, and takes packages only from SCRATCH/feed.
dotnet_in() {
    mkdir -p "$1/feed"
    if ! NUGET_PACKAGES="$1/packages" dotnet "${@:2}" --configuration Release --source "$1/feed" \
        --artifacts-path "$1/dotnet" --disable-build-servers -warnaserror >"$1/dotnet.log" 2>&1; then
        cat "$1/dotnet.log" >&2
        return 1
    fi
}

# pack SCRATCH FOLDER: makes the package in SCRATCH/feed, with the shared library that is in FOLDER.
pack() {
    local platform=linux-x64
    [[ $(uname -m) != aarch64 ]] || platform=linux-arm64
    mkdir -p "$1/natives/$platform"
    cp "$2/librailod_capi.so" "$1/natives/$platform"
    dotnet_in "$1" pack capi/csharp -p:Offline=true -p:Natives="$1/natives" -p:PackageOutputPath="$1/feed"
}
