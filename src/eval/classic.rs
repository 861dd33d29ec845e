//! The classic evaluator: credits and debits for mobility, corners, edges and stability. Its
//! weights are a file that people can read and edit.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;
use toml::Spanned;

use super::{DISC, WeightsError};
use crate::board::kernel::Kernel;
use crate::board::{BORDER, Bitboard, Board, CORNERS, count, with_neighbours};
use crate::util::edited;

/// What the classic evaluator counts, each as the mover's number minus the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// Legal moves, except onto an X- or C-square beside an empty corner.
    Mobility,
    Corner,
    /// A disc diagonally beside an empty corner.
    OpenXSquare,
    /// A disc on the edge beside an empty corner.
    OpenCSquare,
    /// A disc on the edge beside a taken corner.
    SettledCSquare,
    /// A disc on one of the middle four squares of an edge.
    Edge,
    /// A disc beside an empty square.
    Frontier,
    Stable,
}

impl Feature {
    pub const ALL: [Feature; 8] = [
        Feature::Mobility,
        Feature::Corner,
        Feature::OpenXSquare,
        Feature::OpenCSquare,
        Feature::SettledCSquare,
        Feature::Edge,
        Feature::Frontier,
        Feature::Stable,
    ];

    /// The key in a weights file.
    pub const fn name(self) -> &'static str {
        match self {
            Feature::Mobility => "mobility",
            Feature::Corner => "corner",
            Feature::OpenXSquare => "open_x_square",
            Feature::OpenCSquare => "open_c_square",
            Feature::SettledCSquare => "settled_c_square",
            Feature::Edge => "edge",
            Feature::Frontier => "frontier",
            Feature::Stable => "stable",
        }
    }
}

/// One number for each of [`Feature::ALL`].
pub(crate) type PerFeature<T> = [T; Feature::ALL.len()];

/// The weight of each feature, in hundredths of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Classic {
    pub weights: PerFeature<i16>,
}

impl Classic {
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl Kernel, board: Board) -> i32 {
        let counts = features(kernel, board);
        counts.iter().zip(self.weights).map(|(count, weight)| count * i32::from(weight)).sum()
    }
}

/// The mover's count of each feature, minus the opponent's.
#[inline(always)]
pub(crate) fn features(kernel: impl Kernel, board: Board) -> PerFeature<i32> {
    let empty = board.empty_squares();
    let beside_open_corner = with_neighbours(CORNERS & empty) & !CORNERS;
    let beside_taken_corner = with_neighbours(CORNERS & !empty) & !CORNERS;
    let lead = |mine: Bitboard, theirs: Bitboard| count(mine) - count(theirs);
    let discs_on = |squares: Bitboard| lead(board.mover & squares, board.opponent & squares);
    [
        lead(
            kernel.moves(board) & !beside_open_corner,
            kernel.moves(board.passed()) & !beside_open_corner,
        ),
        discs_on(CORNERS),
        discs_on(beside_open_corner & !BORDER),
        discs_on(beside_open_corner & BORDER),
        discs_on(beside_taken_corner & BORDER),
        discs_on(BORDER & !with_neighbours(CORNERS)),
        discs_on(with_neighbours(empty)),
        lead(board.passed().stable_opponent_discs(), board.stable_opponent_discs()),
    ]
}

const FORMAT: &str = "outflank-classic";
const VERSION: u32 = 1;
/// No single feature can be worth more than the whole board.
const MAX_WEIGHT: f64 = 64.0;
/// The file has a dozen lines, and parsing TOML takes many times its size in memory.
const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u32,
    weights: BTreeMap<String, Spanned<f64>>,
}

impl Classic {
    /// The weights that `--eval classic` uses by default, as `outflank tune` wrote them.
    pub fn built_in() -> Classic {
        Classic::from_text(include_str!("../../assets/classic.toml"))
            .expect("a test reads the built-in weights")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Classic, WeightsError> {
        let text = edited::decode(&bytes[..bytes.len().min(MAX_FILE_BYTES)]);
        if bytes.len() > MAX_FILE_BYTES && text.contains(FORMAT) {
            let cause = format!("longer than the limit of {MAX_FILE_BYTES} bytes");
            return Err(WeightsError::Damaged(cause));
        }
        Classic::from_text(&text)
    }

    pub fn from_text(text: &str) -> Result<Classic, WeightsError> {
        let text = &edited::plain(text);
        let fault =
            |offset, cause: String| WeightsError::Damaged(edited::located(text, offset, &cause));
        let syntax = |error: toml::de::Error| {
            fault(error.span().map_or(0, |span| span.start), error.message().to_owned())
        };
        if !text.contains(FORMAT) {
            return Err(WeightsError::Foreign);
        }
        let heading: Heading = toml::from_str(text).map_err(syntax)?;
        if heading.format != FORMAT {
            return Err(WeightsError::Foreign);
        }
        if heading.version != VERSION {
            return Err(WeightsError::Version(heading.version));
        }

        let mut listed = toml::from_str::<Contents>(text).map_err(syntax)?.weights;
        let values = Feature::ALL.map(|feature| (feature.name(), listed.remove(feature.name())));
        if let Some((name, value)) = listed.first_key_value() {
            return Err(fault(value.span().start, format!("unknown weight `{name}`")));
        }
        let mut weights = [0; Feature::ALL.len()];
        for (weight, (name, value)) in weights.iter_mut().zip(values) {
            let value =
                value.ok_or_else(|| WeightsError::Damaged(format!("`{name}` is missing")))?;
            if !(-MAX_WEIGHT..=MAX_WEIGHT).contains(value.get_ref()) {
                let cause = format!("`{name}` is not between -{MAX_WEIGHT} and {MAX_WEIGHT}");
                return Err(fault(value.span().start, cause));
            }
            *weight = (value.get_ref() * f64::from(DISC)).round() as i16;
        }
        Ok(Classic { weights })
    }

    pub fn to_text(self) -> String {
        let mut text = format!(
            "# Weights of the classic evaluator, in discs for each one that the mover has more of.\n\
             format = \"{FORMAT}\"\nversion = {VERSION}\n\n[weights]\n"
        );
        for (feature, weight) in Feature::ALL.iter().zip(self.weights) {
            let _ =
                writeln!(text, "{} = {:.2}", feature.name(), f64::from(weight) / f64::from(DISC));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Symmetry;
    use crate::board::kernel::Portable;
    use crate::testing::{random_board, seeded};

    fn feature(feature: Feature, mover: Bitboard, opponent: Bitboard) -> i32 {
        features(Portable, Board { mover, opponent })[feature as usize]
    }

    #[test]
    fn squares_beside_a_corner_are_debits_only_while_it_is_empty() {
        let (a1, b1, b2) = (1, 1 << 1, 1 << 9);
        let beside = [Feature::OpenXSquare, Feature::OpenCSquare, Feature::SettledCSquare];
        assert_eq!(beside.map(|kind| feature(kind, b1 | b2, 0)), [1, 1, 0]);
        assert_eq!(beside.map(|kind| feature(kind, b1 | b2, a1)), [0, 0, 1]);
    }

    #[test]
    fn a_move_onto_a_bad_square_is_not_mobility() {
        let (a1, c3, d4, e5) = (1, 1 << 18, 1 << 27, 1 << 36);
        // The mover's only move is b2, and the opponent has none.
        let wall = d4 | e5 | 1 << 45 | 1 << 54 | 1 << 63;
        assert_eq!(feature(Feature::Mobility, wall, c3), 0);
        assert_eq!(feature(Feature::Mobility, wall | a1, c3), 1);
    }

    #[test]
    fn features_respect_symmetry_and_change_sign_with_the_side() {
        let mut random = seeded(5);
        for _ in 0..200 {
            let board = random_board(&mut random, 25);
            let counts = features(Portable, board);
            assert_eq!(features(Portable, board.passed()), counts.map(|count| -count));
            for symmetry in Symmetry::all() {
                assert_eq!(features(Portable, symmetry.board(board)), counts);
            }
        }
    }

    const SAMPLE: Classic = Classic { weights: [100, 800, -500, -200, 100, 30, -50, 101] };

    #[test]
    fn written_weights_read_back_however_they_were_saved() {
        for classic in [SAMPLE, Classic::built_in()] {
            let text = classic.to_text();
            for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text] {
                assert_eq!(Classic::from_text(&saved).unwrap(), classic);
            }
        }
    }

    #[test]
    fn weights_of_format_version_1_still_open() {
        let classic = Classic::from_text(include_str!("../../tests/fixtures/version1.toml"));
        assert_eq!(classic.unwrap().weights, [101, 802, -503, -204, 105, 36, -57, 98]);
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (from, to, expected) in [
            ("corner =", "corners =", "line 7: unknown weight `corners`"),
            ("corner =", r#""a\nb\u001b" ="#, r"unknown weight `a\nb\u{1b}`"),
            ("corner =", &format!("{} =", "x".repeat(1000)), "xxx..."),
            ("8.00", "nan", "line 7: `corner` is not between"),
            ("8.00", "8,00", "line 7"),
            ("edge = 0.30\n", "", "`edge` is missing"),
            ("version = 1", "version = 2", "version 2"),
        ] {
            let error = Classic::from_text(&SAMPLE.to_text().replace(from, to)).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
