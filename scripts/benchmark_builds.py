"""Builds each interface of a checkout for benchmark.py, inside that checkout's target folder.

The drivers in bindings/speed are always those of this checkout, so both sides run the same calls.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DRIVERS = ROOT / "bindings/speed"

# The profiles are those of the main crate, which do not reach a crate that depends on it.
LIBRARY_MANIFEST = """
package = {{ name = "features", edition = "2024" }}
workspace = {{}}
bin = [{{ name = "features", path = {driver} }}]
dependencies.outflank = {{ path = "../../..", default-features = false }}
features = {{ batch = [], collection = [] }}
profile.release = {{ lto = "fat", codegen-units = 1 }}
profile.quick = {{ inherits = "release", lto = "off", codegen-units = 16 }}
"""


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
    """Runs a step of a build. Its output goes to stderr, since stdout is for the table."""
    subprocess.run(command, cwd=cwd, env=os.environ | variables, stdout=sys.stderr, check=True)


def python_with_numpy() -> Path:
    """One interpreter serves both checkouts."""
    folder = ROOT / "target/benchmark/venv"
    if not (folder / "bin/pip").exists():
        run(sys.executable, "-m", "venv", folder)
    if not any(folder.glob("lib/*/site-packages/numpy")):
        run(folder / "bin/pip", "install", "--quiet", "numpy")
    return folder / "bin/python"


@dataclass(frozen=True)
class Checkout:
    """Each method that is named after an interface builds it, and returns its command line."""

    root: Path
    profile: str

    def cargo(self, manifest: str | Path, *options: str, **variables: str) -> Path:
        """Builds a crate, and returns the folder of its products."""
        target = self.root / "target"
        build = ["cargo", "build", "--profile", self.profile, "--target-dir", str(target)]
        run(*build, "--manifest-path", manifest, *options, cwd=self.root, **variables)
        return target / self.profile

    def command(self) -> list[str]:
        return [str(self.cargo("Cargo.toml", "--locked") / "outflank")]

    def library(self) -> list[str]:
        crate = self.root / "target/benchmark/library"
        crate.mkdir(parents=True, exist_ok=True)
        driver = json.dumps(str(DRIVERS / "features.rs"))
        (crate / "Cargo.toml").write_text(LIBRARY_MANIFEST.format(driver=driver))
        shutil.copy(self.root / "Cargo.lock", crate)
        modules = [it for it in ("batch", "collection") if (self.root / "src" / it).exists()]
        return [str(self.cargo(crate / "Cargo.toml", "--features", ",".join(modules)) / "features")]

    def python(self) -> list[str]:
        """This lays out what a wheel holds, which spares packing and installing one."""
        python, folder = python_with_numpy(), self.root / "target/benchmark/python"
        variables = {"PYO3_PYTHON": str(python), "PYO3_BUILD_EXTENSION_MODULE": "1"}
        products = self.cargo("bindings/python/Cargo.toml", "--locked", **variables)
        shutil.rmtree(folder, ignore_errors=True)
        ignored = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(self.root / "bindings/python/python", folder, ignore=ignored)
        shutil.copy(products / "lib_native.so", folder / "outflank/_native.abi3.so")
        compileall.compile_dir(folder, quiet=1)
        # Python imports from the folder of its script.
        return [str(python), str(shutil.copy(DRIVERS / "features.py", folder))]

    def wasm(self) -> list[str]:
        """It is the npm package, or in 79f1694 the static site, which has only a release build."""
        folder = self.root / f"target/benchmark/wasm-{self.profile}"
        has_package = (self.root / "scripts/build-wasm.sh").exists()
        manifest = folder / "package.json"
        if not has_package and self.profile != "release":
            return ["false"]
        # The build of the static site compiles anew each time, so Cargo cannot tell what is fresh.
        if not manifest.exists() or manifest.stat().st_mtime < self.last_change():
            shutil.rmtree(folder, ignore_errors=True)
            script = self.root / f"scripts/build-{'wasm' if has_package else 'site'}.sh"
            with_target = ["bash", "-ec", '. .ci/cross-toolchain.sh; exec "$@"', "bash"]
            run(*with_target, script, folder, PROFILE=self.profile)
            if has_package:
                shutil.copytree(self.root / "target/wasm/package", folder)
            # The manifest makes Node take the scripts for modules, and dates the build.
            manifest.write_text('{"type": "module"}')
        return ["node", str(shutil.copy(DRIVERS / "features.js", folder))]

    def last_change(self) -> float:
        """The time of the newest source of the WebAssembly modules."""
        patterns = ("Cargo.*", "build.rs", "assets/**/*", "src/**/*", "bindings/wasm/**/*")
        return max(it.stat().st_mtime for pattern in patterns for it in self.root.glob(pattern))
