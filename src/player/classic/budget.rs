//! Counting the nodes of a search, and telling it when to give up.

use std::time::Duration;

use crate::board::Board;
use crate::search::{Limits, Stop};
use crate::util::clock::Instant;

/// Reading the time costs about as much as a node, so it is done only once in this many nodes.
const NODES_BETWEEN_LOOKS: u64 = 256;
/// A clock is split evenly between the moves still to make and this many more.
const SPARE_MOVES: u32 = 2;

/// A limit was reached, or the [`Stop`] was raised.
pub(super) struct Stopped;

/// The nodes and the time that one move may take, and has taken.
pub(super) struct Budget<'a> {
    nodes: u64,
    started: Instant,
    max_nodes: Option<u64>,
    max_time: Option<Duration>,
    stop: &'a Stop,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &Limits, board: Board, stop: &'a Stop) -> Budget<'a> {
        let own_moves = (board.empties() as u32).div_ceil(2);
        let share_of_clock = limits.clock.map(|clock| {
            clock.remaining / (clock.moves_to_go.unwrap_or(own_moves).min(own_moves) + SPARE_MOVES)
        });
        let max_time = [limits.time, share_of_clock].into_iter().flatten().min();
        Budget { nodes: 0, started: Instant::now(), max_nodes: limits.nodes, max_time, stop }
    }

    /// Whether time or nodes can run out.
    pub fn is_limited(&self) -> bool {
        self.max_nodes.is_some() || self.max_time.is_some()
    }

    /// Counts one more position, unless the search must end.
    #[inline]
    pub fn visit(&mut self) -> Result<(), Stopped> {
        if Some(self.nodes) == self.max_nodes {
            return Err(Stopped);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_LOOKS)
            && (self.stop.poll() || self.max_time.is_some_and(|time| self.elapsed() >= time))
        {
            return Err(Stopped);
        }
        Ok(())
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}
