//! The one source of random choices, so that a seed means the same on every machine.

use rand::SeedableRng;

/// A generator whose output is fixed by its specification.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// The generator for one of many independent jobs (games, individuals) under a seed.
pub(crate) fn stream(seed: u64, job: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(job);
    random
}

/// A seed from the operating system, for runs that were given none.
#[cfg(feature = "cli")]
pub(crate) fn fresh_seed() -> u64 {
    use rand::Rng;
    // 32 bits are plenty, easy to retype, and survive every JSON reader.
    Random::from_os_rng().random::<u32>().into()
}
