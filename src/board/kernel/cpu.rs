//! Run-time dispatch: which kernel this CPU gets, and how generic code is called with it.

use super::Portable;
#[cfg(any(simd128, test))]
use super::Simd128;
#[cfg(target_arch = "x86_64")]
use super::{Avx2, Avx512};

/// The kernel that this process uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// On x86-64 only tests have this kernel, since it would slow every build and serve few CPUs.
    #[cfg(any(simd128, test))]
    Simd128(Simd128),
    Portable(Portable),
}

impl Cpu {
    /// The environment variable that may name a kernel.
    pub const CHOICE: &str = "OUTFLANK_KERNEL";

    /// The kernels that this CPU runs, fastest first.
    pub fn supported() -> impl Iterator<Item = Cpu> {
        [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Cpu::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Cpu::Avx2),
            #[cfg(any(simd128, test))]
            Some(Cpu::Simd128(Simd128)),
            Some(Cpu::Portable(Portable)),
        ]
        .into_iter()
        .flatten()
    }

    /// The supported kernel that [`Cpu::CHOICE`] names, or else the fastest.
    pub fn detect() -> Cpu {
        let name = std::env::var_os(Cpu::CHOICE).unwrap_or_default();
        let chosen = Cpu::supported().find(|cpu| name == cpu.name());
        chosen.or(Cpu::supported().next()).unwrap_or(Cpu::Portable(Portable))
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(_) => "avx2",
            #[cfg(any(simd128, test))]
            Cpu::Simd128(_) => "simd128",
            Cpu::Portable(_) => "portable",
        }
    }
}

/// Evaluates an expression with `$kernel` bound to the token inside a [`Cpu`].
macro_rules! with_kernel {
    ($cpu:expr, |$kernel:ident| $body:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Cpu::Avx512($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Cpu::Avx2($kernel) => $body,
            #[cfg(any(simd128, test))]
            $crate::board::kernel::Cpu::Simd128($kernel) => $body,
            $crate::board::kernel::Cpu::Portable($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;
