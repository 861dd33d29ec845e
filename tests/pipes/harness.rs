//! Running the program, and making positions whose scores are known.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;

use outflank::notation::Format;
use outflank::{Game, Move, Position};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use serde_json::Value;

/// All that a finished run left behind.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The cells of one TSV column, after checking that every row is as wide as the header.
    pub fn column(&self, name: &str) -> Vec<&str> {
        let rows: Vec<Vec<_>> = self.stdout.lines().map(|row| row.split('\t').collect()).collect();
        assert!(rows.iter().all(|row| row.len() == rows[0].len()), "{}", self.stdout);
        let index = rows[0].iter().position(|&cell| cell == name).unwrap();
        rows[1..].iter().map(|row| row[index]).collect()
    }
}

/// Starts the program with its three streams piped. The arguments are quoted as in a shell.
pub fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.args(shlex::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run(arguments: &str, input: &str) -> Run {
    let mut child = start(arguments);
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        // A program that refuses its arguments never reads, so the write may fail.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        finish(child)
    })
}

/// Waits for the program to end by itself. Its stdin stays open.
pub fn finish(mut child: Child) -> Run {
    let _stdin = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

pub fn send(child: &mut Child, text: &str) {
    child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
}

/// Reads one line of JSON, and not a byte more.
pub fn receive(child: &mut Child) -> Value {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    serde_json::from_str(&line).unwrap()
}

/// Random moves until `empties` squares are left or the game is over.
pub fn random_game(seed: u64, empties: u32) -> Game {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut game = Game::default();
    while game.position().empties() > empties
        && let Some(turn) = game.position().legal_moves().choose(&mut random)
    {
        game.play(turn).unwrap();
    }
    game
}

/// The first random position with this many empties that is as wanted.
pub fn find_position(empties: u32, is_wanted: impl Fn(&Position) -> bool) -> Position {
    (0..).map(|seed| random_game(seed, empties).position()).find(is_wanted).unwrap()
}

/// The position as a line of input.
pub fn board_line(position: Position) -> String {
    Format::Board.write(&position.into()) + "\n"
}

/// The position as a line of OBF.
pub fn problem_line(position: Position, scores: &[(Move, i32)]) -> String {
    let list: String = scores.iter().map(|(turn, score)| format!(" {turn}:{score:+};")).collect();
    format!("{};{list}\n", board_line(position).trim_end())
}

/// Every move with its score by plain minimax, best first.
pub fn true_scores(position: Position) -> Vec<(Move, i32)> {
    let score = |turn| (turn, -true_score(position.play(turn).unwrap()));
    let mut scores: Vec<_> = position.legal_moves().map(score).collect();
    scores.sort_by_key(|&(_, score)| -score);
    scores
}

pub fn true_score(position: Position) -> i32 {
    position.final_margin(position.side_to_move()).unwrap_or_else(|| true_scores(position)[0].1)
}
