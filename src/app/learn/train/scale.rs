//! Conversions between the trainer's numbers and the integers of a weights file.

use crate::eval::network::Precision;
use crate::eval::network::layout::{
    Block, CHANNEL_CEILING, FEATURE_SHIFT, HIDDEN_SHIFT, OUTPUT_SHIFT, Role, SQUARE_SHIFT,
};

/// A channel of 1.0 as an integer. The weights of rows lie between -1 and 1.
const CHANNEL: f32 = 32.0;
pub(super) const CEILING: f32 = CHANNEL_CEILING as f32 / CHANNEL;
/// A hidden unit's activation of 1.0 as an integer.
const ACTIVATION: f32 = 256.0;

/// What a weight is multiplied by to become an integer.
fn scale(role: Role, precision: Precision) -> f32 {
    let two_to = |power: i32| (1 << power) as f32;
    let channel = channel_scale(precision);
    let square = channel * channel / two_to(SQUARE_SHIFT);
    match role {
        Role::Bias => channel,
        Role::Linear => two_to(OUTPUT_SHIFT) / channel,
        Role::Square => two_to(OUTPUT_SHIFT) / square,
        Role::HiddenLinear => ACTIVATION * two_to(HIDDEN_SHIFT) / channel,
        Role::HiddenSquare => ACTIVATION * two_to(HIDDEN_SHIFT + FEATURE_SHIFT) / square,
        Role::HiddenBias => ACTIVATION,
        Role::Output => two_to(OUTPUT_SHIFT) / ACTIVATION,
    }
}

/// The trainer writes six bits. Weights of version 1 have eight, with steps half as large.
pub(super) fn channel_scale(precision: Precision) -> f32 {
    match precision {
        Precision::SixBits => CHANNEL,
        Precision::EightBits => 2.0 * CHANNEL,
    }
}

pub(super) fn to_float(block: Block<i16>, role: Role, precision: Precision) -> Block<f32> {
    block.map(|weight| f32::from(weight) / scale(role, precision))
}

pub(super) fn to_integer(block: Block<f32>, role: Role) -> Block<i16> {
    block.map(|weight| (weight * scale(role, Precision::SixBits)).round() as i16)
}
