//! ProbCut's error model. Written by `outflank calibrate probcut`.

/// The deviation of a one-ply score from the static one, in hundredths of a disc, by empties.
pub(super) const BY_EMPTIES: [i32; 65] = [
    536, 536, 536, 536, 536, 536, 536, 536, 536, 511, 487, 464, 443, 424, 406, 388, 372, 358, 343,
    330, 318, 306, 296, 285, 276, 267, 259, 251, 243, 236, 230, 224, 218, 212, 207, 203, 198, 194,
    190, 187, 183, 180, 177, 175, 172, 170, 168, 166, 165, 163, 162, 161, 160, 159, 158, 158, 158,
    158, 158, 158, 158, 158, 158, 158, 158,
];

/// A factor in percent, by the depth of the shallow search.
pub(super) const BY_SHALLOW_DEPTH: [i32; 65] = [
    100, 86, 79, 74, 71, 68, 66, 64, 62, 61, 60, 58, 57, 56, 56, 55, 54, 53, 53, 52, 52, 51, 51,
    50, 50, 49, 49, 49, 48, 48, 48, 47, 47, 47, 46, 46, 46, 46, 45, 45, 45, 45, 44, 44, 44, 44, 43,
    43, 43, 43, 43, 43, 42, 42, 42, 42, 42, 42, 41, 41, 41, 41, 41, 41, 41,
];

/// A factor in percent, by the plies between the two searches.
pub(super) const BY_GAP: [i32; 65] = [
    100, 100, 118, 130, 140, 148, 154, 160, 165, 170, 175, 179, 183, 186, 189, 193, 196, 199, 201,
    204, 207, 209, 211, 214, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216,
    216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216, 216,
    216, 216, 216, 216, 216, 216, 216, 216,
];

/// By how much an odd depth scores above the static score, in hundredths of a disc.
pub(super) const ODD_DEPTH_GAIN: i32 = 111;
