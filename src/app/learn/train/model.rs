//! A network while it is trained, and its way from and to a weights file.

use std::io;

use bytemuck::Zeroable;

use super::head::{self, Channels};
use super::rows::{Fractions, Lookup, Quantisation, ShapeRows};
use super::scale::{to_float, to_integer};
use crate::board::Board;
use crate::eval::NetworkKernel;
use crate::eval::fitted::Calibration;
use crate::eval::network::layout::{BLOCK, Block, GROUP_WIDTH, HEADS, MOBILITIES, Role};
use crate::eval::network::{Architecture, MAX_SHAPES, Parameters, PatternReader, ROTATIONS};
use crate::util::random::Random;

/// For each slice, by side and by that side's number of moves.
pub(super) type Mobility = Vec<[[Block<f32>; MOBILITIES]; 2]>;

/// A position's inputs, resolved to stored rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Resolved {
    pub lookups: [[Lookup; ROTATIONS]; MAX_SHAPES],
    pub mobility: [u8; 2],
}

/// The first layer, which all heads share.
pub(super) struct Body {
    pub architecture: Architecture,
    reader: PatternReader,
    /// By shape.
    pub rows: Vec<ShapeRows>,
    pub quantisation: Quantisation,
    pub mobility: Mobility,
}

pub(super) struct Model {
    pub body: Body,
    /// By empties, the blocks of [`Architecture::head_roles`].
    pub heads: Vec<Vec<Block<f32>>>,
}

impl Body {
    #[inline(always)]
    pub fn resolve(&self, kernel: impl NetworkKernel, board: Board) -> Resolved {
        let inputs = self.reader.read(kernel, board, kernel.moves(board));
        let phase = self.architecture.phase(inputs.empties);
        let mut resolved =
            Resolved { mobility: inputs.mobility.map(|it| it as u8), ..Resolved::default() };
        for ((lookups, rows), patterns) in
            resolved.lookups.iter_mut().zip(&self.rows).zip(inputs.patterns)
        {
            *lookups = rows.look_up(phase, patterns);
        }
        resolved
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl NetworkKernel, position: &Resolved) {
        for (rows, &lookups) in self.rows.iter().zip(&position.lookups) {
            rows.prefetch(kernel, lookups);
        }
    }

    /// A position's channels, with the biases of its `head`.
    #[inline(always)]
    pub fn channels(
        &self,
        kernel: impl NetworkKernel,
        head: &[Block<f32>],
        position: &Resolved,
    ) -> Channels {
        let mut channels = Channels::default();
        for (slice, mobility) in self.mobility.iter().enumerate() {
            let (mut sums, mut bias) = (Fractions::zeroed(), head[slice]);
            for (rows, &lookups) in self.rows.iter().zip(&position.lookups) {
                rows.add_to(kernel, &mut sums, lookups, slice, self.quantisation);
            }
            for (side, moves) in mobility.iter().zip(position.mobility) {
                head::add_scaled(&mut bias, &side[usize::from(moves)], 1.0);
            }
            let (sums, bias) = (sums.to_channels(), bias.as_chunks::<GROUP_WIDTH>().0);
            channels[slice] = std::array::from_fn(|group| {
                std::array::from_fn(|lane| sums[group][lane] + bias[group / 4][lane])
            });
        }
        channels
    }
}

impl Model {
    /// The heads start alike for every number of empties.
    pub fn untrained(architecture: Architecture, random: &mut Random) -> io::Result<Model> {
        let head = architecture.head_roles().into_iter().map(|role| head::untrained(role, random));
        let rows = architecture.shapes().iter().map(|shape| ShapeRows::new(shape, &architecture));
        Ok(Model {
            heads: vec![head.collect(); HEADS],
            body: Body {
                reader: PatternReader::new(architecture.shapes()),
                rows: rows.collect::<io::Result<_>>()?,
                quantisation: Quantisation::Off,
                mobility: vec![[[[0.0; BLOCK]; MOBILITIES]; 2]; architecture.slices()],
                architecture,
            },
        })
    }

    /// Takes over all that a trained network has in common with this one: the slices, the shapes
    /// and the hidden units that both have. Each phase gets the rows that served its middle.
    pub fn inherit(&mut self, parent: &Parameters) {
        let (own, theirs) = (&self.body.architecture, &parent.architecture);
        let precision = theirs.precision;
        let mut stored = &parent.rows[..];
        for shape in theirs.shapes() {
            let per_phase = shape.stored_rows() * theirs.slices();
            let phases =
                stored.split_off(..per_phase * theirs.phases()).expect("the rows are whole");
            let Some(index) = own.shapes().iter().position(|it| it == shape) else { continue };
            for phase in 0..own.phases() {
                let empties: Vec<usize> = (0..HEADS).filter(|&it| own.phase(it) == phase).collect();
                let source =
                    &phases[theirs.phase(empties[empties.len() / 2]) * per_phase..][..per_phase];
                self.body.rows[index].load(phase, source.chunks(theirs.slices()), precision);
            }
        }
        for (own, theirs) in self.body.mobility.iter_mut().zip(&parent.mobility) {
            *own = theirs.map(|side| side.map(|block| to_float(block, Role::Bias, precision)));
        }
        let their_blocks = block_names(theirs);
        for (index, name) in block_names(own).into_iter().enumerate() {
            let Some(source) = their_blocks.iter().position(|&it| it == name) else { continue };
            for (own, theirs) in self.heads.iter_mut().zip(&parent.heads) {
                own[index] = to_float(theirs[source], name.0, precision);
            }
        }
    }

    pub fn to_parameters(&self, epochs: u32, calibration: Calibration) -> Parameters<'static> {
        let Body { architecture, mobility, .. } = &self.body;
        let (roles, mut rows) = (architecture.head_roles(), Vec::new());
        for (table, shape) in self.body.rows.iter().zip(architecture.shapes()) {
            table.store(shape, &mut rows);
        }
        let head = |blocks: &Vec<_>| {
            blocks.iter().zip(&roles).map(|(&it, &role)| to_integer(it, role)).collect()
        };
        Parameters {
            epochs,
            architecture: architecture.clone(),
            calibration,
            mobility: mobility
                .iter()
                .map(|it| it.map(|side| side.map(|it| to_integer(it, Role::Bias))))
                .collect(),
            heads: self.heads.iter().map(head).collect(),
            rows: rows.into(),
        }
    }
}

/// For each block of a head, what tells it apart in any architecture: its role, its block of hidden
/// units, and how many blocks of that role come before it there.
fn block_names(architecture: &Architecture) -> Vec<(Role, usize, usize)> {
    let (mut names, mut units) = (Vec::<(Role, usize, usize)>::new(), 0);
    for role in architecture.head_roles() {
        names.push((role, units, names.iter().filter(|it| (it.0, it.1) == (role, units)).count()));
        units += usize::from(role == Role::Output);
    }
    names
}
