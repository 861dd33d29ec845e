# What the release scripts share, on Linux, macOS and Git's bash for Windows.
# shellcheck shell=bash

# Makes a Python environment in this folder, and puts it first on the PATH.
use_environment() {
  "${PYTHON:-python3}" -m venv "$1"
  local root
  root=$(cd "$1" && pwd)
  PATH=$root/bin:$root/Scripts:$PATH
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}
