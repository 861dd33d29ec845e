//! The systematic errors of estimates, in hundredths of a disc, by empties. Written by
//! `outflank calibrate bias`.

/// The checksum of the weights that [`STATIC_BIAS`] was measured on.
pub(super) const CHECKSUM: u32 = 0xdf562344;

/// By how much those weights overrate the side to move.
pub(super) const STATIC_BIAS: [i32; 65] = [
    -23, 7, -23, 7, -23, 7, -23, 7, -23, 7, -79, -17, -68, -56, -42, -112, -54, -141, -36, -107,
    -38, -80, 24, -76, -12, -55, -1, -29, 22, -56, -2, -41, 36, -62, 23, -70, 57, -47, 28, -89, 38,
    -105, 88, -112, 74, -124, 95, -124, 71, -133, 96, -148, 129, -142, 126, -154, 186, -234, 186,
    -234, 186, -234, 186, -234, 186,
];

/// By how much the last ply of a search overrates the side that plays it.
pub(super) const LAST_PLY_BIAS: [i32; 65] = [
    367, 13, 193, 13, 239, 197, 53, 46, 29, 63, 89, -31, 156, -63, 128, 2, 67, 0, 45, 2, 43, 9, 22,
    63, 13, 41, 24, 34, 25, 46, 26, 12, 34, 35, 23, 23, 23, 15, 49, 17, 27, 12, 11, 35, 13, 27, 19,
    15, 29, -6, 8, 10, -11, 18, 27, 44, 0, 110, -53, 110, -53, 110, -53, 110, -53,
];
