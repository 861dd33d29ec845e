//! What a network consists of. A weights file states it as TOML, and `outflank train` takes the
//! same text; `docs/training.md` describes it.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::layout::{BLOCK, FEATURE_BLOCKS, HEADS, Role, SLICE_CHANNELS};
use super::shapes::{Shape, View};
use crate::util::edited::{located, plain, quotation};

/// The most shapes in a network. Their patterns fill the two vectors that the reader works with.
pub(crate) const MAX_SHAPES: usize = 16;
pub(crate) const MAX_SLICES: usize = 2;
const MAX_HIDDEN_UNITS: usize = 64;
const MAX_PHASES: usize = 8;
const MAX_TEXT_BYTES: usize = 1 << 16;
/// The most bytes of rows. With more, a weights file could exceed the limit for reading one.
const MAX_STORED_BYTES: usize = 60 << 20;

/// The architecture of every file of version 1, which does not state it.
const FIRST: &str = r#"
width = 64
bits = 8
discs = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
    "a1 c1 d1 e1 f1 h1 c2 d2 e2 f2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "g1 f2 e3 d4 c5 b6 a7",
    "f1 e2 d3 c4 b5 a6 b2 a1",
    "e1 d2 c3 b4 a5 d1 c2 b3 a4",
]
moves = ["a1 b1 c1 a2 b2 c2 a3 b3", "c1 d1 e1 f1 c2 d2 e2 f2"]
replies = ["a1 b1 c1 a2 b2 c2 a3 b3", "c1 d1 e1 f1 c2 d2 e2 f2"]
"#;

/// How large the weights of rows may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Four rows can be added within a byte, which is faster. Such files also pack smaller.
    SixBits = 6,
    /// Whole bytes, as in version 1.
    EightBits = 8,
}

impl Precision {
    /// Weights lie in the range `-limit..limit`.
    pub fn limit(self) -> u8 {
        1 << (self as u8 - 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Architecture {
    /// The shapes, grouped by view in the order of [`View::ALL`].
    shapes: Vec<Shape>,
    /// The width of the network, in slices of [`SLICE_CHANNELS`] channels.
    slices: usize,
    /// The size of the hidden layer, in blocks of [`BLOCK`] units.
    hidden_blocks: usize,
    /// The numbers of empties, in rising order, at which a phase with its own rows begins.
    boundaries: Vec<usize>,
    pub precision: Precision,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    width: usize,
    bits: Option<u8>,
    #[serde(default)]
    hidden: usize,
    #[serde(default)]
    phases: Vec<usize>,
    #[serde(default)]
    discs: Vec<String>,
    #[serde(default)]
    taken: Vec<String>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    replies: Vec<String>,
    #[serde(default)]
    everything: Vec<String>,
}

impl Architecture {
    pub(super) fn first() -> Architecture {
        Architecture::parse(FIRST).expect("the first architecture is valid")
    }

    /// Reads an architecture from TOML. The error names the key and the cause.
    pub fn parse(text: &str) -> Result<Architecture, String> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(format!("longer than the limit of {MAX_TEXT_BYTES} bytes"));
        }
        let text = &plain(text);
        let text: Text = toml::from_str(text).map_err(|error| {
            located(text, error.span().map_or(0, |span| span.start), error.message())
        })?;
        let mut shapes = Vec::new();
        let lists = [text.discs, text.taken, text.moves, text.replies, text.everything];
        for (view, list) in View::ALL.into_iter().zip(lists) {
            for names in list {
                let fault = |why| format!("{}: `{}` {why}", view.name(), quotation(&names));
                shapes.push(Shape::new(view, &names).map_err(fault)?);
            }
        }
        if !(1..=MAX_SHAPES).contains(&shapes.len()) {
            return Err(format!("there must be from 1 to {MAX_SHAPES} shapes"));
        }
        let is_inside = |empties: &usize| (1..HEADS).contains(empties);
        if text.phases.len() >= MAX_PHASES
            || !text.phases.iter().all(is_inside)
            || !text.phases.is_sorted_by(|lower, higher| lower < higher)
        {
            return Err(format!(
                "phases: expected up to {} rising numbers of empties",
                MAX_PHASES - 1
            ));
        }
        let architecture = Architecture {
            shapes,
            slices: multiples("width", text.width, SLICE_CHANNELS, 1..=MAX_SLICES)?,
            hidden_blocks: multiples("hidden", text.hidden, BLOCK, 0..=MAX_HIDDEN_UNITS / BLOCK)?,
            boundaries: text.phases,
            precision: match text.bits {
                None | Some(6) => Precision::SixBits,
                Some(8) => Precision::EightBits,
                Some(_) => return Err("bits: expected 6 or 8".to_owned()),
            },
        };
        if architecture.stored_slices() * SLICE_CHANNELS > MAX_STORED_BYTES {
            return Err(format!("the rows would take over {} MB", MAX_STORED_BYTES >> 20));
        }
        Ok(architecture)
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    pub fn slices(&self) -> usize {
        self.slices
    }

    pub fn phases(&self) -> usize {
        self.boundaries.len() + 1
    }

    /// The phase, and so the set of rows, for a position with `empties`. Phase 0 is the endgame.
    pub fn phase(&self, empties: usize) -> usize {
        self.boundaries.partition_point(|&boundary| boundary <= empties)
    }

    /// The slices of all stored rows together.
    pub fn stored_slices(&self) -> usize {
        self.shapes.iter().map(Shape::stored_rows).sum::<usize>() * self.phases() * self.slices
    }

    /// How many blocks of weights a head holds for each block of hidden units.
    pub fn hidden_stride(&self) -> usize {
        self.slices * FEATURE_BLOCKS * BLOCK + 2
    }

    /// What each block of a head is for, in the order of the weights file.
    pub fn head_roles(&self) -> Vec<Role> {
        let direct = [Role::Bias, Role::Linear, Role::Square].map(|role| vec![role; self.slices]);
        let inputs = [[Role::HiddenLinear; BLOCK], [Role::HiddenSquare; BLOCK]].concat();
        let hidden = [inputs.repeat(self.slices), vec![Role::HiddenBias, Role::Output]].concat();
        [direct.concat(), hidden.repeat(self.hidden_blocks)].concat()
    }
}

/// How many times `step` goes into `value`, which must be a whole number in `range`.
fn multiples(
    key: &str,
    value: usize,
    step: usize,
    range: RangeInclusive<usize>,
) -> Result<usize, String> {
    if value.is_multiple_of(step) && range.contains(&(value / step)) {
        return Ok(value / step);
    }
    let (least, most) = (range.start() * step, range.end() * step);
    Err(format!("{key}: expected a multiple of {step} from {least} to {most}"))
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "width = {}", self.slices * SLICE_CHANNELS)?;
        writeln!(formatter, "bits = {}", self.precision as u8)?;
        writeln!(formatter, "hidden = {}", self.hidden_blocks * BLOCK)?;
        writeln!(formatter, "phases = {:?}", self.boundaries)?;
        for shapes in self.shapes.chunk_by(|one, next| one.view == next.view) {
            let names: Vec<String> = shapes.iter().map(Shape::names).collect();
            writeln!(formatter, "{} = {names:?}", shapes[0].view.name())?;
        }
        Ok(())
    }
}
