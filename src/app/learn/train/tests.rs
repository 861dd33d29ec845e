use std::array::from_fn;
use std::num::NonZeroUsize;
use std::path::Path;

use rand::Rng;

use super::head::{Channels, HeadLayout};
use super::rows::{Fractions, STEP_ONE};
use super::*;
use crate::app::learn::games_file::GamesWriter;
use crate::app::learn::selfplay;
use crate::board::kernel::Portable;
use crate::board::{Board, Symmetry};
use crate::eval::network::Network;
use crate::eval::network::layout::{BLOCK, Block, GROUP_WIDTH, GROUPS, OUTPUT_DISCS, Slice};
use crate::eval::network::tests::EVERY_FEATURE;
use crate::eval::{DISC, Evaluator};
use crate::notation::selfplay::Settings;
use crate::testing::{random_board, seeded};

fn architecture() -> Architecture {
    Architecture::parse(EVERY_FEATURE).unwrap()
}

/// Whether a gradient is that of `output` near 0. Where a unit or a channel is about to be clipped,
/// the two sides differ, and the gradient lies between them.
fn is_gradient(gradient: f32, output: impl Fn(f32) -> f32) -> bool {
    const STEP: f32 = 0.004;
    const TOLERANCE: f32 = 0.002;
    let sides = [-STEP, STEP].map(|step| (output(step) - output(0.0)) / step);
    (sides[0].min(sides[1]) - TOLERANCE..=sides[0].max(sides[1]) + TOLERANCE).contains(&gradient)
}

#[test]
fn backpropagation_agrees_with_finite_differences() {
    let (architecture, random) = (architecture(), &mut seeded(41));
    let (layout, roles) = (HeadLayout::of(&architecture), architecture.head_roles());
    let weights: Vec<Block<f32>> = roles.iter().map(|&it| head::untrained(it, random)).collect();
    let mut channels: Channels =
        from_fn(|_| from_fn(|_| from_fn(|_| random.random_range(-1.0..1.5))));
    channels[0][0][0] = scale::CEILING + 1.0;

    let mut of_weights = vec![[0.0; BLOCK]; weights.len()];
    let pass = layout.forward(&weights, &channels);
    let transposed = layout.transpose(&weights);
    let of_channels =
        layout.backward((&weights, &transposed), (&channels, &pass), 1.0, &mut of_weights);

    for (block, role) in roles.iter().enumerate() {
        for (lane, &gradient) in of_weights[block].iter().enumerate() {
            let output = |step| {
                let mut moved = weights.clone();
                moved[block][lane] += step;
                layout.forward(&moved, &channels).output
            };
            assert!(is_gradient(gradient, output), "{role:?} {block} {lane}: {gradient}");
        }
    }
    for (index, &gradient) in of_channels.as_flattened().as_flattened().iter().enumerate() {
        let output = |step| {
            let mut moved = channels;
            moved.as_flattened_mut().as_flattened_mut()[index] += step;
            layout.forward(&weights, &moved).output
        };
        assert!(is_gradient(gradient, output), "channel {index}: {gradient}");
    }
}

/// The channels are a sum of rows, so a row's gradient is that of the channels which it lands on.
#[test]
fn a_step_of_the_rows_moves_the_channels_that_it_was_meant_for() {
    const SIZE: f32 = 0.04;
    let random = &mut seeded(42);
    let architecture = Architecture::parse("width = 64\ndiscs = ['a1 b1 c1 a2 b2 c2 a3 b3']");
    let mut checked = 0;
    for _ in 0..40 {
        let mut body = Model::untrained(architecture.clone().unwrap(), random).unwrap().body;
        let position = body.resolve(Portable, random_board(random, 20));
        let rows = position.lookups[0].map(|it| it.row());
        if (1..rows.len()).any(|turns| rows[..turns].contains(&rows[turns])) {
            continue;
        }
        let wanted: Slice<f32> = from_fn(|_| from_fn(|_| random.random_range(-SIZE..SIZE)));
        let step = Fractions::of(wanted.map(|group| group.map(|it| (it * STEP_ONE) as i16)));
        let cpus: Vec<Cpu> = Cpu::supported().collect();
        with_kernel!(cpus[checked % cpus.len()], |kernel| {
            body.rows[0].take_step(kernel, &step, position.lookups[0], 0, checked);
        });
        let moved = body.channels(Portable, &[[0.0; BLOCK]], &position)[0];
        for (group, lane) in (0..GROUPS * GROUP_WIDTH).map(|it| (it / GROUPS, it % GROUPS)) {
            let per_row = moved[group][lane] / rows.len() as f32;
            assert!((per_row - wanted[group][lane]).abs() < SIZE / 20.0, "{group} {lane}");
        }
        checked += 1;
    }
    assert!(checked > 10);
}

#[test]
fn quantised_rows_count_as_their_file_holds_them() {
    let random = &mut seeded(46);
    let architecture =
        Architecture::parse("width = 64\ndiscs = ['a1 b1 c1 a2 b2 c2 a3 b3']").unwrap();
    let mut model = Model::untrained(architecture.clone(), random).unwrap();
    model.body.rows[0].break_symmetry(|_| 0.9, random);
    let mut stored = Model::untrained(architecture, random).unwrap();
    stored.inherit(&model.to_parameters(1, Calibration::default()));

    let boards: Vec<_> = (0..100).map(|_| random_board(random, 20)).collect();
    let mut agreeing = |quantisation| {
        model.body.quantisation = quantisation;
        let channels = |body: &Body, board| {
            body.channels(Portable, &[[0.0; BLOCK]], &body.resolve(Portable, board))
        };
        boards.iter().filter(|&&it| channels(&model.body, it) == channels(&stored.body, it)).count()
    };
    assert_eq!(agreeing(Quantisation::Off), 0);
    // The others have a weight that lies just between two stored ones, or a pattern that is its own
    // mirror image, whose row is stored as a mean.
    assert!(agreeing(Quantisation::AsStored) > 30);
}

#[test]
fn no_size_of_corpus_lets_one_decay_wipe_out_a_row() {
    let between_decays = BATCHES_PER_DECAY * BATCH;
    for positions in (0..12).map(|doublings| (between_decays as u64) << doublings) {
        let at_the_highest_rate = decay(1.0, between_decays, positions);
        assert!(0.0 < at_the_highest_rate && at_the_highest_rate < 0.5, "{positions}");
    }
}

fn write_games(path: &Path) {
    let evaluator = Evaluator::classic();
    let settings = Settings { seed: 1, shard: 0, shards: 1, depth: 1, solve_from: 0, checksum: 0 };
    let mut file = GamesWriter::create(path, settings).unwrap();
    selfplay::fill(&mut file, 300, &evaluator, None, NonZeroUsize::MIN, || ()).unwrap();
}

fn trainer(games: &Path, parent: Option<&Parameters>, seed: u64) -> Trainer {
    let mut corpus = Corpus::new(0.9);
    corpus.add(games).unwrap();
    Trainer::new(corpus, architecture(), parent, Plan { epochs: 1, rate: 0.1, seed }).unwrap()
}

/// In discs.
fn float_score(Model { body, heads }: &Model, board: Board) -> f32 {
    let head = &heads[board.empties() as usize];
    let channels = body.channels(Portable, head, &body.resolve(Portable, board));
    HeadLayout::of(&body.architecture).forward(head, &channels).output * OUTPUT_DISCS as f32
}

#[test]
fn a_run_depends_on_its_seed_alone_and_its_file_scores_as_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let games = &folder.path().join("games");
    write_games(games);
    let trained = |threads, seed| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (mut trainer, mut learned) = (trainer(games, None, seed), 0);
            trainer.run_epoch(0, |positions| learned += positions as u64).unwrap();
            assert_eq!(learned, trainer.corpus.positions);
            trainer
        })
    };
    let first = trained(1, 5);
    let parameters = first.parameters(1);
    assert!(trained(3, 5).parameters(1) == parameters);
    assert!(trained(1, 6).parameters(1) != parameters);

    let network = Network::new(&parameters).unwrap();
    let integer = |board| network.evaluate(Portable, board, Portable.moves(board));
    let mut heir = Model::untrained(architecture(), &mut seeded(43)).unwrap();
    heir.inherit(&parameters);
    let (mut rounding, mut inheriting) = (Errors::default(), Errors::default());
    for Sample { board, .. } in first.corpus.held_out.iter().copied() {
        let discs = integer(board) as f32 / DISC as f32;
        rounding.add(discs - float_score(&first.model, board));
        inheriting.add(discs - float_score(&heir, board));
        assert!(Symmetry::all().all(|turn| integer(turn.board(board)) == integer(board)));
    }
    assert!(rounding.mean() < 1.0 && inheriting.mean() < 0.1, "{rounding:?} {inheriting:?}");
}

#[test]
fn a_network_of_format_version_1_is_trained_on_from_its_own_scores() {
    let bytes = crate::eval::network::tests::version_1_file();
    let parent = Parameters::from_bytes(&bytes).unwrap();
    let (network, random) = (Network::new(&parent).unwrap(), &mut seeded(44));
    let mut heir = Model::untrained(parent.architecture.clone(), random).unwrap();
    heir.inherit(&parent);
    let mut errors = Errors::default();
    for board in (5..60).map(|empties| random_board(random, empties)) {
        let score = network.evaluate(Portable, board, Portable.moves(board));
        errors.add(score as f32 / DISC as f32 - float_score(&heir, board));
    }
    assert!(errors.mean() < 0.5, "{errors:?}");
}
