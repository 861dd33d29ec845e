//! The tag that says how a game ended off the board.

use crate::notation::record::Ending;

pub(super) const KEY: &str = "Termination";

pub(super) fn text(ending: Ending) -> &'static str {
    match ending {
        Ending::Resignation => "resignation",
        Ending::Timeout => "time forfeit",
        Ending::Agreement => "agreement",
    }
}

/// The standard has `time forfeit`, and sites write anything from `time` to `Ann won on time`. The
/// last word counts, so that no name is taken for an ending.
pub(super) fn ending(text: &str) -> Option<Ending> {
    match text.to_ascii_lowercase().trim_end_matches(" forfeit").rsplit(' ').next()? {
        "resignation" | "resign" | "resigned" => Some(Ending::Resignation),
        "time" | "timeout" => Some(Ending::Timeout),
        "agreement" => Some(Ending::Agreement),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_are_read_as_we_and_others_write_them() {
        for known in [Ending::Resignation, Ending::Timeout, Ending::Agreement] {
            assert_eq!(ending(text(known)), Some(known));
        }
        assert_eq!(ending("Ann won on time"), Some(Ending::Timeout));
        assert_eq!((ending("normal"), ending("Time won")), (None, None));
    }
}
