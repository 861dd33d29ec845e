name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      # The oldest Rust that Cargo.toml allows. A newer one may bring new lints.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked --no-fail-fast
      - run: cargo test --locked --no-fail-fast --no-default-features

  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - run: bash .ci/steps/wheel.sh

  layers:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/steps/layers.sh

  # The runner's image has Node and Chromium.
  pages-and-bindings:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      OUTFLANK: ${{ github.workspace }}/target/release/outflank
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      # Ubuntu's AppArmor otherwise denies Chromium the user namespace for its sandbox.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo apt-get update && sudo apt-get install -y valgrind webkit2gtk-driver xvfb
      - run: cargo build --release --locked
      - run: bash .ci/steps/c.sh
      - run: bash .ci/steps/review_page.sh
      - run: bash .ci/steps/web.sh
