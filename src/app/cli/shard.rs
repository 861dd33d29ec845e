//! `--shard K/N`: one of several parts of a long run.

use std::str::FromStr;

pub(super) const EXPECTED: &str = "expected K/N, with K from 1 to N";

/// The same as the parser of an option.
pub(super) fn part_of_parts(text: &str) -> Result<(u64, u64), &'static str> {
    parse(text).ok_or(EXPECTED)
}

/// K and N, if K is from 1 to N.
pub(super) fn parse<T: FromStr + Ord + From<u8>>(text: &str) -> Option<(T, T)> {
    let (part, parts) = text.split_once('/')?;
    let (part, parts) = (part.parse().ok()?, parts.parse().ok()?);
    (T::from(1) <= part && part <= parts).then_some((part, parts))
}
