name: Release

# A tag such as v0.1.0 makes a draft release. A run by hand only keeps the archives as artifacts.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An older image, because a binary needs at least the glibc that it was built with.
          - os: ubuntu-22.04
            target: x86_64-unknown-linux-gnu
          # With the C runtime inside, so that nothing else has to be installed.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            rustflags: -C target-feature=+crt-static
          - os: macos-latest
            target: aarch64-apple-darwin
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --target "$TARGET"
      - run: cargo +1.95.0 install --locked --path . --target "$TARGET" --root staging
      - name: Search with the binary
        run: staging/bin/outflank bench --quick
      - name: Pack it with the manual
        run: |
          name=outflank-$TARGET
          mv staging/bin "$name"
          cp -R README.md LICENSE protocol.md docs "$name"
          mkdir archives
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$name.zip" "$name"
          else
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archives/
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
