//! Rough logarithms and powers in whole numbers, so that every machine grows the same tree.
//!
//! Both run in straight lines between the powers of two (John Mitchell, 1962). That errs by at most
//! 6%, and takes a few instructions that work on all of a branch's moves at once.

/// Logarithms are to base 2, and this is the logarithm of 2.
pub(super) const DOUBLING: i32 = 1 << FRACTION_BITS;
const FRACTION_BITS: i32 = 8;
/// The largest logarithm that [`power`] takes.
pub(super) const MAX_LOGARITHM: i32 = 22 * DOUBLING;

/// The logarithm of a positive number. A float's bits are its exponent followed by its fraction.
#[inline(always)]
pub(super) const fn logarithm(number: i32) -> i32 {
    let bits = (number as f32).to_bits() - 1_f32.to_bits();
    (bits >> (f32::MANTISSA_DIGITS as i32 - 1 - FRACTION_BITS)) as i32
}

/// The number that has this logarithm, rounded down, from 1 to that of [`MAX_LOGARITHM`].
#[inline(always)]
pub(super) fn power(logarithm: i32) -> i32 {
    let logarithm = logarithm.clamp(0, MAX_LOGARITHM);
    (DOUBLING + logarithm % DOUBLING) << (logarithm / DOUBLING) >> FRACTION_BITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_are_close_to_the_real_functions_and_undo_each_other() {
        for number in (1..1 << 22).step_by(997).chain(1..600) {
            let real = f64::from(number).log2();
            let error = real - f64::from(logarithm(number)) / f64::from(DOUBLING);
            assert!((0.0..0.091).contains(&error), "{number}");
            assert!((0..=number / DOUBLING).contains(&(number - power(logarithm(number)))));
        }
        assert_eq!([i32::MIN, i32::MAX].map(power), [1, 1 << 22]);
    }
}
