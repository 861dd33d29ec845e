//! The games and the statistics of a match, as text, TSV and JSON.

use std::cmp::Ordering;
use std::time::Duration;

use serde_json::{Value, json};

use crate::app::arena::{
    Contestant, Elo, Fault, Match, Played, Settings, Sprt, SprtState, Tally, Verdict,
};
use crate::app::cli::cells;
use crate::app::cli::contest::{Console, Reporter, Status, ending_and_moves, progress_bar};
use crate::board::Side;
use crate::util::text::counted;

/// Prints a match. Every list of matches that it is given holds exactly one.
pub(super) struct Printer(pub Console);

impl Reporter for Printer {
    const CONTEST: &str = "the match";
    const COLUMNS: &[&str] = &[
        "game",
        "black",
        "result",
        "discs",
        "first_seconds",
        "second_seconds",
        "ending",
        "reason",
        "moves",
    ];

    fn console(&self) -> &Console {
        &self.0
    }

    fn begin(&mut self, matches: &[Match], scheduled: u64) {
        let Settings { first, second, seed, .. } = &matches[0].settings;
        self.0.note(&format!("{} against {}, seed {seed}", first.name, second.name));
        self.0.bar = progress_bar(scheduled);
    }

    fn progress(&mut self, matches: &[Match]) {
        if !self.0.bar.is_hidden() {
            self.0.bar.set_message(standing(&matches[0].tally));
        }
    }

    fn name_of_game(_: &Settings, number: u32) -> String {
        format!("game {number}")
    }

    /// A game as the first engine sees it.
    fn row(_: &Settings, played: &Played) -> Vec<Value> {
        let result = match played.outcome() {
            Ordering::Greater => "win",
            Ordering::Equal => "draw",
            Ordering::Less => "loss",
        };
        let [game, black] =
            [json!(played.slot.number()), json!(played.slot.contestant(Side::Black))];
        let [first, second] = played.thinking.map(|time| json!(time.as_secs_f64()));
        let [ending, reason, moves] = ending_and_moves(played);
        vec![
            game,
            black,
            json!(result),
            json!(played.discs()),
            first,
            second,
            ending,
            reason,
            moves,
        ]
    }

    fn summary(
        &self,
        matches: &[Match],
        scheduled: u64,
        status: Status,
        overhead: Option<Duration>,
    ) -> anyhow::Result<()> {
        let Match { settings, tally, .. } = &matches[0];
        let summary = Summary { settings, tally, scheduled, status, overhead };
        Ok(self.0.summary(|| summary.lines(), || cells::json(&summary.json()))?)
    }
}

pub(super) struct Summary<'a> {
    pub settings: &'a Settings,
    pub tally: &'a Tally,
    /// The games of the match, or of the shard if only that was played.
    pub scheduled: u64,
    pub status: Status,
    /// The runner's own processor time for each game that it has just played.
    pub overhead: Option<Duration>,
}

impl Summary<'_> {
    pub fn json(&self) -> Value {
        let Summary { settings, tally, .. } = self;
        let elo = tally.pairs.elo();
        let forfeits = |contestants: &[Contestant]| -> serde_json::Map<String, Value> {
            let count = |fault| {
                contestants.iter().map(|&contestant| tally.forfeits(contestant, fault)).sum::<u32>()
            };
            Fault::ALL.into_iter().map(|fault| (fault.to_string(), count(fault).into())).collect()
        };
        // JSON has no infinity, so the Elo of a clean sweep becomes null.
        json!({
            "first": settings.first.name,
            "second": settings.second.name,
            "seed": settings.seed,
            "status": self.status,
            "scheduled": self.scheduled,
            "games": tally.games(),
            "wins": tally.wins,
            "draws": tally.draws,
            "losses": tally.losses,
            "pairs": tally.pairs.0,
            "elo": elo.map(|elo| elo.estimate),
            "elo_error": elo.map(Elo::error),
            "elo_low": elo.map(|elo| elo.low),
            "elo_high": elo.map(|elo| elo.high),
            "discs": tally.mean_discs(),
            "first_seconds": tally.thinking(Contestant::First).as_secs_f64(),
            "second_seconds": tally.thinking(Contestant::Second).as_secs_f64(),
            "forfeits": forfeits(&Contestant::BOTH),
            "first_forfeits": forfeits(&[Contestant::First]),
            "second_forfeits": forfeits(&[Contestant::Second]),
            "resignations": tally.resignations,
            "duplicates": tally.duplicates,
            "repeated_pairs": tally.repeated_pairs,
            "sprt": tally.sprt.map(|sprt| sprt_json(sprt, tally.is_exhausted())),
            "overhead_ms": self.overhead.map(milliseconds),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let Summary { settings, tally, scheduled, status, .. } = self;
        let Tally { wins, draws, losses, resignations, .. } = tally;
        let games = format!("{} of {scheduled}: {}", tally.games(), status.explanation("match"));
        let result = [counted(wins, "win"), counted(draws, "draw"), counted(losses, "loss")];
        let pairs = tally.pairs.0.map(|count| count.to_string()).join(", ");
        let overhead = |time| format!("{:.2} ms of the runner's own a game", milliseconds(time));
        let rows = [
            ("First", Some(settings.first.name.clone())),
            ("Second", Some(settings.second.name.clone())),
            ("Seed", Some(settings.seed.to_string())),
            ("Games", Some(games)),
            ("Result", Some(result.join(", "))),
            ("Pairs", Some(format!("{pairs} with 0, 0.5, 1, 1.5, 2 points"))),
            ("Elo", tally.pairs.elo().map(elo_text)),
            ("SPRT", tally.sprt.map(|sprt| self.sprt_text(sprt))),
            ("Discs", tally.mean_discs().map(|discs| format!("{discs:+.2} a game"))),
            ("Thinking", (tally.games() > 0).then(|| self.thinking_text())),
            ("Forfeits", Some(self.forfeits_text())),
            ("Resigned", (*resignations > 0).then(|| resignations.to_string())),
            ("Duplicates", Some(self.duplicates_text())),
            ("Overhead", self.overhead.map(overhead)),
        ];
        rows.into_iter().filter_map(|(label, text)| Some(format!("{label:<12}{}", text?))).collect()
    }

    fn sprt_text(&self, sprt: SprtState) -> String {
        let [elo0, elo1] = sprt.test.hypotheses();
        let conclusion = match sprt.verdict() {
            Some(Verdict::H1) => format!("H1 accepted: {elo1} Elo rather than {elo0}"),
            Some(Verdict::H0) => format!("H0 accepted: {elo0} Elo rather than {elo1}"),
            None if self.tally.is_exhausted() => {
                "no verdict: the engines repeat their games, so it needs more openings".into()
            }
            None if self.scheduled < u64::from(self.settings.games) => {
                return "no verdict from one shard: use --report on the files of all".into();
            }
            None if self.status == Status::Complete => "no verdict: the games ran out".into(),
            None => "no verdict yet".into(),
        };
        format!("{conclusion}; {} after {}", llr_text(sprt), counted(sprt.pairs.count(), "pair"))
    }

    fn thinking_text(&self) -> String {
        let [first, second] = Contestant::BOTH
            .map(|contestant| (self.tally.thinking(contestant) / self.tally.games()).as_secs_f64());
        format!("first {first:.4} s, second {second:.4} s a game")
    }

    fn forfeits_text(&self) -> String {
        let kinds = Contestant::BOTH
            .into_iter()
            .flat_map(|contestant| Fault::ALL.map(|fault| (contestant, fault)));
        let counts = kinds.filter_map(|(contestant, fault)| {
            let count = self.tally.forfeits(contestant, fault);
            (count > 0).then(|| format!("{count} by the {contestant} ({fault})"))
        });
        counts.reduce(|list, count| format!("{list}, {count}")).unwrap_or("none".into())
    }

    fn duplicates_text(&self) -> String {
        let Tally { duplicates, repeated_pairs, .. } = self.tally;
        let (games, pairs) = (counted(duplicates, "game"), counted(repeated_pairs, "whole pair"));
        match repeated_pairs {
            0 => games,
            _ => format!("{games}; {pairs} repeated; Pairs, Elo and SPRT count each pair once"),
        }
    }
}

/// The state of a match in one line.
pub(super) fn standing(tally: &Tally) -> String {
    let score = format!("+{} ={} -{}", tally.wins, tally.draws, tally.losses);
    let elo = tally.pairs.elo().map(|elo| format!("Elo {}", estimate_text(elo)));
    let parts = [Some(score), elo, tally.sprt.map(llr_text)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn elo_text(elo: Elo) -> String {
    format!("{} (95%: {:+.1} to {:+.1})", estimate_text(elo), elo.low, elo.high)
}

fn estimate_text(elo: Elo) -> String {
    let error = elo.error().is_finite().then(|| format!(" ± {:.1}", elo.error()));
    format!("{:+.1}{}", elo.estimate, error.unwrap_or_default())
}

fn llr_text(sprt: SprtState) -> String {
    format!("LLR {:+.2} of ±{:.2}", sprt.llr, Sprt::bound())
}

fn sprt_json(sprt: SprtState, is_exhausted: bool) -> Value {
    let [elo0, elo1] = sprt.test.hypotheses();
    json!({
        "elo0": elo0,
        "elo1": elo1,
        "llr": sprt.llr,
        "bound": Sprt::bound(),
        "pairs": sprt.pairs.count(),
        "verdict": sprt.verdict(),
        "exhausted": is_exhausted,
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
