//! The base class of the package's `Game`.
//!
//! Programs call `legal_moves`, `play` and `is_over` millions of times, so the package inherits them
//! as they are, with no Python in between. Members that only the package uses begin with `_`.

use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;
use outflank::notation::{Format, Outcome, Picture, Record};
use outflank::tree::{Annotation, NodeId, ROOT};
use outflank::{Move, Position, batch};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};

use crate::{parsed, value_error};

/// The origin of every game that was not read from a text.
static NO_ORIGIN: LazyLock<Arc<Record>> = LazyLock::new(Arc::default);
/// The name of each move by its number. Making the strings anew would be most of `legal_moves`.
static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();

#[pyclass(subclass, module = "outflank._native")]
#[derive(Clone)]
pub struct Game {
    pub game: outflank::Game,
    /// As it was read, for the tree and the clocks, which Python has no fields for.
    origin: Arc<Record>,
    /// The name of the player with Black.
    #[pyo3(get, set)]
    black: Option<String>,
    /// The name of the player with White.
    #[pyo3(get, set)]
    white: Option<String>,
    /// The tournament or other occasion.
    #[pyo3(get, set)]
    event: Option<String>,
    /// The date, spelled as in the file.
    #[pyo3(get, set)]
    date: Option<String>,
    /// Black's margin as the file has it. Playing or undoing a move clears it and the scores.
    #[pyo3(get, set)]
    recorded_result: Option<f64>,
    /// `"X"` or `"O"`, also where the file has no margin.
    #[pyo3(get, set)]
    recorded_winner: Option<String>,
    /// The score that the file gives after a board.
    #[pyo3(get, set)]
    score: Option<f64>,
    #[pyo3(set)]
    scores: Vec<(String, i32)>,
    #[pyo3(set)]
    tags: Vec<(String, String)>,
}

/// The fields of the package's `Node`: its move, comment, introduction, marks, evaluation, seconds
/// and properties.
type NodeFields =
    (Option<String>, String, String, Vec<u16>, Option<f64>, Option<f64>, Vec<(String, String)>);

impl From<Record> for Game {
    fn from(record: Record) -> Game {
        Game::with_origin(record.game.clone(), Arc::new(record))
    }
}

impl From<outflank::Game> for Game {
    fn from(game: outflank::Game) -> Game {
        Game::with_origin(game, Arc::clone(&NO_ORIGIN))
    }
}

/// A move from its name or its number.
pub fn move_of(turn: &Bound<PyAny>) -> PyResult<Move> {
    if let Ok(name) = turn.cast::<PyString>() {
        return parsed(name.to_str()?);
    }
    match turn.extract() {
        Ok(number) if !turn.is_instance_of::<PyBool>() => {
            batch::move_of(number).map_err(value_error)
        }
        Err(error) if !error.is_instance_of::<PyTypeError>(turn.py()) => {
            Err(value_error(error.value(turn.py())))
        }
        _ => Err(PyTypeError::new_err(format!(
            "expected the name or the number of a move, not {}",
            turn.get_type().name()?
        ))),
    }
}

fn names<'py>(py: Python<'py>, moves: &[Move]) -> PyResult<Bound<'py, PyList>> {
    let names = NAMES.get_or_init(py, || {
        let moves = (0..).map_while(|number| batch::move_of(number).ok());
        moves.map(|turn| PyString::intern(py, &turn.to_string()).unbind()).collect()
    });
    PyList::new(py, moves.iter().map(|&turn| &names[usize::from(batch::number_of(turn))]))
}

fn numbers<'py>(py: Python<'py>, moves: &[Move]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, moves.iter().copied().map(batch::number_of))
}

impl Game {
    fn with_origin(game: outflank::Game, origin: Arc<Record>) -> Game {
        let Record { metadata, score, scores, .. } = &*origin;
        let result = metadata.result;
        Game {
            game,
            black: metadata.black.clone(),
            white: metadata.white.clone(),
            event: metadata.event.clone(),
            date: metadata.date.clone(),
            recorded_result: if let Some(Outcome::Margin(it)) = result { Some(it) } else { None },
            recorded_winner: result.and_then(Outcome::winner).map(|side| side.to_string()),
            score: *score,
            scores: scores.iter().map(|(turn, score)| (turn.to_string(), *score)).collect(),
            tags: metadata.tags.clone(),
            origin,
        }
    }

    /// The game with all that was read of it, and with its fields as Python has left them.
    pub fn record(&self) -> PyResult<Record> {
        let mut record = self.origin.with_game(&self.game);
        let scored = |(turn, score): &(String, i32)| Ok((parsed(turn)?, *score));
        record.scores = self.scores.iter().map(scored).collect::<PyResult<_>>()?;
        let metadata = &mut record.metadata;
        (metadata.black, metadata.white) = (self.black.clone(), self.white.clone());
        (metadata.event, metadata.date) = (self.event.clone(), self.date.clone());
        let win = self.recorded_winner.as_deref().map(parsed).transpose()?.map(Outcome::Win);
        metadata.result =
            self.recorded_result.filter(|it| it.is_finite()).map(Outcome::Margin).or(win);
        metadata.tags = self.tags.clone();
        Ok(record)
    }

    fn legal(&self) -> ArrayVec<Move, 64> {
        self.game.position().legal_moves().collect()
    }

    /// What a file says of a game's end is true only of the moves that it has.
    fn forget_verdicts(&mut self) {
        (self.recorded_result, self.recorded_winner, self.score) = (None, None, None);
        self.scores.clear();
    }
}

#[pymethods]
impl Game {
    /// The start. The arguments are for the `__init__` of a subclass.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<PyTuple>, _kwargs: Option<&Bound<PyDict>>) -> Game {
        outflank::Game::default().into()
    }

    /// 64 of `X`, `O` and `-`, from a1 to h8.
    #[getter]
    fn board(&self) -> String {
        self.game.position().to_string().split(' ').take(1).collect()
    }

    /// `"X"` or `"O"`: whose turn it is, even if that side must pass.
    #[getter]
    fn side(&self) -> String {
        self.game.position().side_to_move().to_string()
    }

    /// The discs of the side to move and of its opponent, where a1 is bit 0.
    #[getter]
    fn bitboards(&self) -> (u64, u64) {
        batch::discs_of(&self.game.position()).into()
    }

    /// How many squares are empty.
    #[getter]
    fn empties(&self) -> u32 {
        self.game.position().empties()
    }

    /// The name of the last opening that the game passed through, or `None`.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        self.game.opening()
    }

    /// The moves so far, passes included.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        names(py, self.game.moves())
    }

    /// `moves` as numbers: a1 is 0, b1 is 1, h8 is 63, and a pass is 64.
    #[getter]
    fn numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        numbers(py, self.game.moves())
    }

    /// The moves that a problem file lists, with their exact scores.
    #[getter]
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.scores)
    }

    /// The file's other tags, as keys and values.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.tags)
    }

    /// From a1 to h8: only `"pass"` if that is forced, and none if the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        names(py, &self.legal())
    }

    /// `legal_moves` as numbers.
    fn legal_numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        numbers(py, &self.legal())
    }

    /// Plays a move, given by its name or its number, after any forced pass that was left out. An
    /// illegal one changes nothing.
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let turn = move_of(r#move)?;
        if let Err(why) = self.game.play_after_forced_pass(turn) {
            let ply = self.game.start().empties() - self.game.position().empties() + 1;
            return Err(value_error(format!("illegal move {turn} at ply {ply}: {why}")));
        }
        self.forget_verdicts();
        Ok(())
    }

    /// Takes back the last move or pass, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let turn =
            self.game.undo().ok_or_else(|| value_error("cannot undo: no move has been played"))?;
        self.forget_verdicts();
        Ok(turn.to_string())
    }

    /// Whether neither side can move.
    fn is_over(&self) -> bool {
        self.game.position().is_over()
    }

    /// Black's margin once the game is over. Empty squares go to the winner.
    fn result(&self) -> Option<i32> {
        self.game.result()
    }

    /// How many discs a side has.
    fn disc_count(&self, side: &str) -> PyResult<u32> {
        Ok(self.game.position().disc_count(parsed(side)?))
    }

    /// Becomes the one game or board of a text, and returns the reader's warnings. An empty text is
    /// the start.
    fn _read(&mut self, text: &str, side: Option<&str>) -> PyResult<Vec<String>> {
        let side = side.map(parsed).transpose()?;
        if text.is_empty() {
            *self = outflank::Game::default().into();
            return Ok(Vec::new());
        }
        let (record, warnings) = Record::parse(text, side).map_err(value_error)?;
        *self = record.into();
        Ok(warnings.iter().map(ToString::to_string).collect())
    }

    fn _set_up(&mut self, mover: u64, opponent: u64, side: &str) -> PyResult<()> {
        let position = Position::from_discs(mover, opponent, parsed(side)?);
        let position = position.ok_or_else(|| value_error("the two bitboards share a square"))?;
        *self = outflank::Game::new(position).into();
        Ok(())
    }

    fn _play_numbers(&mut self, numbers: Vec<i64>) -> PyResult<()> {
        let played = batch::play_numbers(&mut self.game, &numbers);
        played.map_err(|error| value_error(format!("numbers[{}]: {}", error.index, error.cause)))
    }

    fn _become(&mut self, other: &Game) {
        self.clone_from(other);
    }

    fn _is_same(&self, other: &Game) -> bool {
        self.game == other.game
    }

    /// The game's moves, tags and clocks for a pickle. Scores are left out, since the pickle has
    /// the fields that hold them.
    fn _pickled(&self) -> String {
        let mut record = self.origin.with_game(&self.game);
        (record.score, record.scores) = (None, Vec::new());
        let is_bare = Format::Transcript.left_out(&record).is_empty();
        if is_bare { Format::Transcript } else { Format::Ggf }.write(&record)
    }

    fn _svg(&self) -> String {
        Picture::Position.svg(&self.game.clone().into())
    }

    /// Every node of the tree, each after its parent, with its own number and the parent's.
    fn _nodes(&self) -> Vec<(NodeId, Option<NodeId>, NodeFields)> {
        let record = self.origin.with_game(&self.game);
        let tree = record.tree();
        let node = |node: NodeId| {
            let Annotation { comment, introduction, marks, evaluation, time, properties, .. } =
                tree[node].annotation.clone();
            let (parent, turn) = tree[node].origin.map(|(at, turn)| (at, turn.to_string())).unzip();
            let marks = marks.iter().map(|mark| mark.0.into()).collect();
            let seconds = time.map(|time| time.as_secs_f64());
            (node, parent, (turn, comment, introduction, marks, evaluation, seconds, properties))
        };
        tree.in_order().into_iter().map(node).collect()
    }

    /// Takes the tree of another game that has the same moves.
    fn _take_tree_of(&mut self, other: &Game) {
        Arc::make_mut(&mut self.origin).set_tree(other.origin.tree().into_owned());
    }

    /// The game as SGF for a pickle, if its tree has more than its moves.
    fn _pickled_tree(&self) -> Option<String> {
        let tree = self.origin.tree();
        let has_more = |node| tree[node].children.len() > 1 || !tree[node].annotation.is_empty();
        let is_annotated = tree.onward(ROOT).any(has_more);
        is_annotated.then(|| Format::Sgf.write(&self.origin.with_game(&self.game)))
    }

    /// The game in a notation, and a warning if that cannot hold all of it.
    fn _written(&self, format: &str) -> PyResult<(String, Option<String>)> {
        let (format, record): (Format, _) = (parsed(format)?, self.record()?);
        let text = record.unless_damaged(format.write(&record)).map_err(value_error)?;
        Ok((text, format.left_out(&record).warning(format)))
    }
}
