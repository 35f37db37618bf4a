name: Release

# A version's tag makes a draft release. A run by hand only builds the downloads.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Platforms have .NET's names. Linux is built on an old system, to run on old ones.
        include:
          - { platform: win-x64, runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { platform: win-x86, runner: windows-latest, target: i686-pc-windows-msvc }
          - { platform: osx-arm64, runner: macos-latest, target: aarch64-apple-darwin }
          - { platform: osx-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: linux-x64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      PLATFORM: ${{ matrix.platform }}
      TRIPLE: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: debuginfo
    steps:
      # The samples are built into the program, and must have the same bytes everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TRIPLE"
          rustup default 1.95
      - name: Link the C and C++ runtimes in, so that no DLL is needed
        if: runner.os == 'Windows'
        run: echo 'RUSTFLAGS=-C target-feature=+crt-static' >>"$GITHUB_ENV"
      - run: cargo build --locked --release --target "$TRIPLE" -p railod -p railod-capi
      - name: Check and bake the samples
        run: |
          railod="target/$TRIPLE/release/railod"
          "$railod" check samples/train --deny-warnings
          "$railod" bake samples/train --for openbve --out "$RUNNER_TEMP/train"
          "$railod" bake samples/Railway/Route/alder-bay.csv --out "$RUNNER_TEMP/route"
      - run: scripts/package "$PLATFORM" "target/$TRIPLE/release" downloads
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: downloads
          if-no-files-found: error

  csharp:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: actions/download-artifact@v4
        with:
          path: downloads
          merge-multiple: true
      - run: dotnet pack capi/csharp --configuration Release -p:Natives="$PWD/downloads/natives" --output package
      - uses: actions/upload-artifact@v4
        with:
          name: csharp
          path: package/*.nupkg
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [build, csharp]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.zip *.tar.gz *.nupkg >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.zip ./*.tar.gz ./*.nupkg SHA256SUMS
