//! The network's arithmetic in plain Rust.

use super::layout::{
    CHANNEL_CEILING, GROUP_WIDTH, GROUPS, Head, PADDED_ROWS, ROW_OFFSET, Row, SQUARE_SHIFT, Tied,
    moved_group,
};
use super::{FIRST_ROWS, Inputs, NetworkKernel, ROTATIONS, SHAPE_COUNT};
use crate::board::Symmetry;
use crate::board::kernel::Portable;

impl NetworkKernel for Portable {
    type Lanes = [u16; 16];

    #[inline(always)]
    fn add(self, left: [u16; 16], right: [u16; 16]) -> [u16; 16] {
        std::array::from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline]
    fn infer(
        self,
        rows: &[Row; PADDED_ROWS],
        inputs: &Inputs,
        bias: &Tied<i16>,
        head: &Head,
    ) -> i32 {
        let mut channels: [[i16; GROUP_WIDTH]; GROUPS] =
            std::array::from_fn(|group| bias[group / 4]);
        for turns in 0..ROTATIONS {
            let mut sums = [[0; GROUP_WIDTH]; GROUPS];
            for shape in 0..SHAPE_COUNT {
                let Row(row) = &rows[FIRST_ROWS[shape] + inputs.pattern(shape, turns)];
                for (sum, &weight) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                    *sum += i16::from(weight) - i16::from(ROW_OFFSET);
                }
            }
            for (group, sums) in sums.into_iter().enumerate() {
                let target = &mut channels[moved_group(Symmetry::new(false, turns), group)];
                for (channel, sum) in target.iter_mut().zip(sums) {
                    *channel = channel.wrapping_add(sum);
                }
            }
        }

        let mut output = 0_i32;
        for (group, channels) in channels.into_iter().enumerate() {
            for (lane, channel) in channels.into_iter().enumerate() {
                let square = i32::from(channel.clamp(0, CHANNEL_CEILING)).pow(2) >> SQUARE_SHIFT;
                output = output
                    .wrapping_add(i32::from(channel) * i32::from(head.linear[group / 4][lane]))
                    .wrapping_add(square * i32::from(head.square[group / 4][lane]));
            }
        }
        output
    }
}
