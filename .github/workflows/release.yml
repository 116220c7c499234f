# A tag such as v0.2.0 makes a draft release, with an archive for each system.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    strategy:
      matrix:
        include:
          # The program needs the glibc that it was built with, or a later one.
          - { os: ubuntu-22.04, targets: x86_64-unknown-linux-gnu x86_64-pc-windows-gnu }
          - { os: macos-latest, targets: aarch64-apple-darwin x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: rustup target add ${{ matrix.targets }}
      - run: .ci/release ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/*

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, unpack: tar -xzf *-x86_64-unknown-linux-gnu.tar.gz }
          - { os: windows-latest, unpack: unzip -q *-x86_64-pc-windows-gnu.zip }
          - { os: macos-latest, unpack: tar -xzf *-aarch64-apple-darwin.tar.gz }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: ${{ matrix.unpack }}
      - name: Run a quick generation
        run: |
          cd yonabe-*/
          ./yonabe run --quick --generations 1 --listen off --teacher ./yonabe-usi
          ./yonabe verify

  draft:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
