name: Release

# A tag such as v0.1.0 makes a draft release. A run by hand only keeps the archives, wheels and npm package as artifacts.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          - { os: macos-26, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: 1.95.0
      PYTHON: python
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: scripts/release/build.sh "$TARGET"
      - run: scripts/release/smoke.sh "$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/${{ matrix.target }}/
          if-no-files-found: error

  npm:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: scripts/build-npm.sh dist/npm
      - run: cd dist/npm && sha256sum outflank-*.tgz >SHA256SUMS-npm
      - name: Try the package
        run: |
          mkdir dist/user && cd dist/user && npm install --prefix . ../npm/outflank-*.tgz
          node --input-type=module --eval 'import { Engine, Game } from "outflank";
            console.log(await (await Engine.create()).choose(new Game("f5"), { level: 3 }));'
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: dist/npm/
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [build, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - run: cd archives && cat SHA256SUMS-* >SHA256SUMS && rm SHA256SUMS-* && sha256sum -c SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
