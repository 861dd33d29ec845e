//! The GTP and NBoard protocols.
