#!/usr/bin/env python3
"""Counts the instructions that an ARM build executes with the NEON kernel and the portable one.

    scripts/count_instructions.py target/aarch64-unknown-linux-gnu/release/outflank bench --quick

It reads qemu's log of the blocks that are translated and run, which takes minutes for a second's
work. Starting up and loading the network count for both kernels alike.
"""

import os
import subprocess
import sys

KERNELS = ("portable", "simd128")


def executed_instructions(command: list[str], kernel: str) -> int:
    environment = {"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu"} | os.environ
    emulator = subprocess.Popen(
        ["qemu-aarch64", "-d", "in_asm,exec,nochain", *command],
        env=environment | {"OUTFLANK_KERNEL": kernel},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert emulator.stderr is not None
    # A block is listed just before its first run, and its trace is the same line every time.
    lengths: dict[bytes, int] = {}
    listed = total = 0
    for line in emulator.stderr:
        if line.startswith(b"Trace"):
            block = line[line.index(b":") : line.index(b"]")]
            if listed:
                lengths[block], listed = listed, 0
            total += lengths[block]
        elif line.startswith(b"0x"):
            listed += 1
    if emulator.wait() != 0 or total == 0:
        sys.exit(f"{command[0]} failed with the {kernel} kernel")
    return total


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] in ("-h", "--help"):
        print(__doc__)
        return
    counts = [executed_instructions(sys.argv[1:], kernel) for kernel in KERNELS]
    for kernel, count in zip(KERNELS, counts, strict=True):
        print(f"{kernel:9}{count:15,} instructions{count / counts[0]:7.2f}")


if __name__ == "__main__":
    main()
