//! ProbCut's error model. Written by `outflank calibrate probcut`.

/// The deviation of a one-ply score from the static one, in hundredths of a disc, by empties.
pub(super) const BY_EMPTIES: [i32; 65] = [
    490, 490, 490, 490, 490, 490, 490, 490, 490, 473, 457, 441, 426, 411, 398, 384, 372, 360, 348,
    337, 327, 317, 307, 298, 289, 281, 273, 265, 257, 250, 243, 237, 231, 225, 219, 213, 208, 203,
    198, 193, 189, 184, 180, 176, 172, 168, 165, 161, 158, 155, 152, 149, 146, 143, 141, 141, 141,
    141, 141, 141, 141, 141, 141, 141, 141,
];

/// A factor in percent, by the depth of the shallow search.
pub(super) const BY_SHALLOW_DEPTH: [i32; 65] = [
    100, 86, 79, 75, 71, 68, 66, 64, 63, 61, 60, 59, 58, 57, 56, 56, 55, 54, 54, 53, 52, 52, 51,
    51, 51, 50, 50, 49, 49, 49, 48, 48, 48, 47, 47, 47, 47, 46, 46, 46, 46, 45, 45, 45, 45, 44, 44,
    44, 44, 44, 43, 43, 43, 43, 43, 43, 42, 42, 42, 42, 42, 42, 42, 41, 41,
];

/// A factor in percent, by the plies between the two searches.
pub(super) const BY_GAP: [i32; 65] = [
    100, 100, 118, 130, 139, 147, 153, 159, 164, 169, 173, 177, 180, 184, 187, 190, 193, 196, 199,
    201, 204, 206, 208, 211, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213,
    213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213, 213,
    213, 213, 213, 213, 213, 213, 213, 213,
];

/// By how much an odd depth scores above the static score, in hundredths of a disc.
pub(super) const ODD_DEPTH_GAIN: i32 = 106;
