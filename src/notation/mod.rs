//! Reading and writing positions and games.

mod names;
