//! Variations, comments and marks, and the images and pictures of a record.

use std::time::Duration;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::round_trip::{NAME_PIECES, random_record};
use super::*;
use crate::game::tree::{Annotation, Mark, ROOT, Tree};
use crate::notation::{Format, Image, Metadata, Picture};
use crate::testing::seeded;
use crate::util::random::Random;

const CASES: usize = 300;

/// Whatever could end a comment, or pass for a command, a move or the start of another game.
const COMMENT_PIECES: &[&str] = &[
    "\n\n[Event \"x\"]\n",
    "\n［Ｅｖｅｎｔ ＂",
    "\n（；ＧＭ［２］",
    "\n1 (;FF[4]",
    "\n%",
    "\\\n",
    "\r",
    "[%eval 3]",
    "[%emt 0:00:01]",
    "[%sgf B f5]",
    "[%clk 0:05:00]",
    "%7D",
    "%u007D",
    "%u000D",
    "%u0025",
    "｛",
    "｝",
    "(1. d3)",
    "1-0",
    "$2",
    "  ",
];

fn random_text(random: &mut Random) -> String {
    let piece = |random: &mut Random| {
        *[NAME_PIECES, COMMENT_PIECES].choose(random).unwrap().choose(random).unwrap()
    };
    (0..*[0, 0, 1, 2, 6].choose(random).unwrap()).map(|_| piece(random)).collect()
}

fn random_annotation(random: &mut Random) -> Annotation {
    let keys = ["LB", "LB", "N", "XYZ"].into_iter().filter(|_| random.random_ratio(1, 4));
    let keys: Vec<_> = keys.collect();
    let marks = 0..random.random_range(0..3);
    Annotation {
        comment: random_text(random),
        introduction: random_text(random),
        marks: marks
            .map(|_| Mark(*[1, 2, 3, 4, 5, 6, 0, 14, 255].choose(random).unwrap()))
            .collect(),
        evaluation: random.random::<bool>().then(|| random.random_range(-64.0..64.0)),
        time: random.random::<bool>().then(|| Duration::from_micros(random.random::<u32>().into())),
        properties: keys.into_iter().map(|key| (key.to_owned(), random_text(random))).collect(),
    }
}

/// A record with passes, set-up starts, lines that repeat a move, and any text anywhere.
fn random_annotated_record(random: &mut Random) -> Record {
    let Record { game, metadata, .. } = random_record(random);
    let mut tree = Tree::of(&game);
    let end = tree.end(ROOT);
    for _ in 0..random.random_range(0..20) {
        let nodes = tree.in_order();
        let node = *nodes[nodes.len().saturating_sub(12)..].choose(random).unwrap();
        let mut step = Game::new(tree[node].position);
        if let Some(turn) = step.position().legal_moves().choose(random) {
            step.play(turn).unwrap();
            tree.append(node, &step, 0);
        }
    }
    tree.end_main_line_at(end);
    for node in tree.in_order() {
        if random.random_ratio(1, 3) {
            *tree.annotation_mut(node) = random_annotation(random);
        }
    }
    tree.annotation_mut(ROOT).introduction.clear();
    let mut metadata = Metadata { black_clock: None, white_clock: None, ..metadata };
    metadata.tags.push(("Annotator_2".to_owned(), random_text(random) + "."));
    Record { metadata, ..tree.into() }
}

#[test]
fn any_tree_with_any_text_survives_sgf_to_pgn_to_sgf() {
    let mut random = seeded(27);
    for _ in 0..CASES {
        let record = random_annotated_record(&mut random);
        let mut last = record.clone();
        for format in [Format::Sgf, Format::Pgn, Format::Sgf] {
            assert!(format.left_out(&last).is_empty());
            let text = format.write(&last);
            let (items, warnings) = read_with(format!("{text}\n{text}"), Hints::default());
            assert_eq!((items.len(), warnings), (2, vec![]), "{text}");
            last = Record { place: None, ..items[0].clone().expect(&text) };
            assert_eq!(last, record, "{text}");
        }
    }
}

fn movetext(format: Format, text: &str) -> String {
    let written = format.write(&only_record(text));
    let (_, moves) =
        written.split_once(if format == Format::Pgn { "\n\n" } else { "PL[B]" }).unwrap();
    moves.replace('\n', " ")
}

#[test]
fn pgn_keeps_each_comment_mark_and_side_line_at_its_move() {
    let moves = "{A lesson.} 1. f5 d6 {The usual reply.} (1... f6 $5 2. e6 (2. f7 $4) 2... f4) \
                 ({Or} 1... f4) 2. c3 $1 d3 *";
    assert_eq!(movetext(Format::Pgn, &format!("[Event \"\"]\n{moves}")), moves);
    assert_eq!(
        movetext(Format::Sgf, &format!("[Event \"\"]\n{moves}")),
        "C[A lesson.];B[f5](;W[d6]C[The usual reply.];B[c3]TE[1];W[d3])\
         (;W[f6]IT[](;B[e6];W[f4])(;B[f7]BM[2]))(;C[Or];W[f4]))"
    );
    let other_spellings = "{ Before the tags. }\n[Event \"\"]\n1. f5!? ; to the end\nd6?? {a}{b} *";
    assert_eq!(
        movetext(Format::Pgn, other_spellings),
        "{Before the tags.} 1. f5 $5 {to the end} 1... d6 $4 {a b} *"
    );
}

#[test]
fn evaluations_are_blacks_in_pgn_and_sgf_and_the_movers_in_ggf() {
    let ggf = "(;GM[Othello]B[F5/1.5/2]W[D6/-3/61.25];)";
    let pgn = "1. f5 {[%eval 1.5] [%emt 0:00:02]} 1... d6 {[%eval 3] [%emt 0:01:01.25]} *";
    assert_eq!(movetext(Format::Pgn, ggf), pgn);
    assert_eq!(movetext(Format::Sgf, ggf), ";B[f5]V[1.5]MT[2];W[d6]V[3]MT[61.25])");
    assert!(Format::Ggf.write(&only_record(pgn)).ends_with("B[F5/1.50/2.000]W[D6/-3.00/61.250];)"));
}

#[test]
fn no_property_can_change_the_game() {
    let record = only_record("1. f5 {[%sgf W d6] [%sgf AB a1] [%sgf LB a1:x]} *");
    assert_reads_as(&Format::Sgf.write(&record), &game("f5"));
    let mut tree = record.tree().into_owned();
    assert_eq!(tree[1].annotation.properties, [("LB".to_owned(), "a1:x".to_owned())]);
    tree.annotation_mut(1).properties.push(("W".to_owned(), "d6".to_owned()));
    let record = Record::from(tree);
    assert_reads_as(&Format::Sgf.write(&record), &game("f5"));
    assert_eq!(Format::Sgf.left_out(&record).to_string(), "properties of moves");
}

#[test]
fn variations_may_leave_out_or_write_a_pass() {
    let expected = only_record(format!("{BEFORE_PASS} pass e3 {{x}} (5... f6 {{y}}) *"));
    assert_eq!(expected.tree().in_order().len(), 12);
    for moves in ["e3 {x} (5. f6 {y})", "-- e3 {x} (5. -- f6 {y} --)"] {
        assert_eq!(
            only_record(format!("{BEFORE_PASS} {moves} *")).tree(),
            expected.tree(),
            "{moves}"
        );
    }
    let sgf = Format::Sgf.write(&game(BEFORE_PASS).into());
    let sgf = sgf.replace(')', "(;W[e3]C[x])(;W[f6]C[y]))");
    assert_eq!(only_record(sgf).tree(), expected.tree());
}

#[test]
fn a_bad_variation_is_cut_short_with_a_warning_for_each_game() {
    let text =
        "[Event \"\"]\n1. f5 d6 (1... f6 a1 e6) 2. c3 *\n(;GM[2];B[f5](;W[d6])(;W[f6];B[zz]))";
    let (items, warnings) = read_with(text, Hints::default());
    let sizes: Vec<_> = items.iter().flatten().map(|it| it.tree().in_order().len()).collect();
    assert_eq!(sizes, [5, 4]);
    let warning = |game| format!("game {game}: 1 variation cut short at what is no legal move");
    assert_eq!(warnings, [warning(1), warning(2)]);
}

#[test]
fn a_comment_between_games_goes_to_the_next_or_is_named_in_a_warning() {
    let (items, warnings) =
        read_with("{one}\n1. f5 $1 *\n{two}\n[Event \"\"]\nc4 *", Hints::default());
    let comments = items.iter().flatten().map(|it| it.tree()[ROOT].annotation.comment.clone());
    assert_eq!(
        (comments.collect::<Vec<_>>(), warnings),
        (vec!["one".into(), "two".into()], vec![])
    );
    let (_, warnings) = read_with("1. f5 $1 *\n{too late}", Hints::default());
    assert_eq!(warnings, ["a {comment} that stands outside every PGN game is left out"]);
}

#[test]
fn a_changed_game_keeps_the_annotated_moves_as_a_variation() {
    let record = only_record("1. f5 {one} d6 {two} 2. c3 {three} *");
    let written =
        |moves| movetext(Format::Pgn, &Format::Pgn.write(&record.with_game(&game(moves))));
    assert_eq!(written("f5 f6"), "1. f5 {one} 1... f6 (1... d6 {two} 2. c3 {three}) *");
    assert_eq!(written("f5 d6"), "1. f5 {one} 1... d6 {two} (1... d6 2. c3 {three}) *");
}

#[test]
fn what_a_notation_cannot_hold_is_named() {
    let record = only_record("[Black \"Ann\"]\n{Intro} 1. f5! {[%eval 1]} d6 (1... f6) *");
    let left_out = |format: Format| format.left_out(&record).to_string();
    assert_eq!(left_out(Format::Transcript), "variations, comments, marks, evaluations and names");
    assert_eq!(left_out(Format::Ggf), "variations and marks");
    assert_eq!(only_record(Format::Ggf.write(&record)).tree()[ROOT].annotation.comment, "Intro");
}

#[test]
fn a_plain_game_builds_no_tree() {
    for format in Format::ALL {
        assert!(only_record(format.write(&game(WIPE_OUT).into())).tree.is_none(), "{format}");
    }
}

#[test]
fn a_huge_tree_needs_no_stack() {
    const LINES: usize = 30_000;
    let text = format!("1. f5 d6 {}{} *", "(1... f6 ".repeat(LINES), ")".repeat(LINES));
    let record = only_record(text);
    assert_eq!(record.tree().in_order().len(), LINES + 3);
    for format in [Format::Sgf, Format::Pgn] {
        assert!(only_record(format.write(&record)).tree() == record.tree());
    }
}

#[test]
fn pgn_without_tags_may_be_wrapped_at_any_blank() {
    for moves in [
        "1. e6 f4 {d6 is 50% as common; see #4: (b2)} 2. c3 c4 3. d3 $1 (3. e3 {or} 3... d6 (3... f6)) 3... d6 4. e3 c2?! 5. b3",
        "{From the club} 1. e6 f4 2. c3 c4 3. d3 d6 4. e3 c2 5. b3 {unfinished}",
        "1. e6 {first} 1... f4 2. c3 c4 3. d3 d6 4. e3 c2 5. b3",
        "1. e6 f4 2. c3 c4 3. d3 d6 4. e3 c2 5. b3",
    ] {
        for text in [moves.to_owned(), format!("{moves} *")] {
            let whole = only_record(&text);
            assert_eq!(whole.game, game("e6 f4 c3 c4 d3 d6 e3 c2 b3"));
            let blanks = text.match_indices(' ').map(|(index, _)| index);
            let once = blanks.map(|index| format!("{}\r\n{}", &text[..index], &text[index + 1..]));
            for wrapped in once.chain([text.replace(' ', "\n")]) {
                let items = read(format!("{wrapped}\nf5d6\n1. c4 $1 *"));
                let moves = [&whole.game, &game("f5 d6"), &game("c4")].map(|it| Ok(it.clone()));
                assert_eq!(games(format!("{wrapped}\nf5d6\n1. c4 $1 *")), moves, "{wrapped}");
                let written = |it: &Record| Format::Sgf.write(it).replace('\n', " ");
                assert_eq!(written(items[0].as_ref().unwrap()), written(&whole), "{wrapped}");
            }
        }
    }
    assert_reads_as("1. f5 d6 ; c4 was possible\n2. c3", &game("f5 d6 c3"));
    assert_refused("1. f5 {fine} a1\n2. c3 *", "line 1: illegal move a1 at ply 2");
}

fn image(name: &str, record: Record) -> Record {
    Image::NAMES.iter().find(|image| image.0 == name).unwrap().1.of(record)
}

#[test]
fn each_symmetry_moves_the_squares_as_its_name_says() {
    for (name, moved, inverse) in [
        ("rotate-90", "f4", "rotate-270"),
        ("rotate-180", "e6", "rotate-180"),
        ("rotate-270", "c5", "rotate-90"),
        ("mirror-left-right", "e3", "mirror-left-right"),
        ("mirror-top-bottom", "d6", "mirror-top-bottom"),
        ("mirror-a1-h8", "c4", "mirror-a1-h8"),
        ("mirror-a8-h1", "f5", "mirror-a8-h1"),
    ] {
        assert_eq!(image(name, game("d3").into()).game.moves()[0].to_string(), moved, "{name}");
        let mut random = seeded(8);
        for _ in 0..10 {
            let record = random_annotated_record(&mut random);
            assert_eq!(image(inverse, image(name, record.clone())), record, "{name}");
        }
    }
}

#[test]
fn the_image_with_f5_takes_lines_scores_and_marked_squares_along() {
    for moves in ["f5 d6", "e6 f4", "d3 c5", "c4 e3"] {
        assert_eq!(image("f5", game(moves).into()).game, game("f5 d6"));
    }
    assert_eq!(image("f5", lopsided(Side::White).into()).game.start(), lopsided(Side::White));
    let sgf = "(;GM[2]KB[C4/1];B[c4](;W[e3]LB[a1:b2]SQ[aa:bc]AR[a1:a2]N[a1])(;W[c3]))";
    let written = Format::Sgf.write(&image("f5", only_record(sgf)));
    let moved = ";B[f5](;W[d6]LB[h8:b2]SQ[gf:hh]AR[h8:h7]N[a1])(;W[f6]))";
    assert!(written.ends_with(moved) && written.contains("KB[F5/1]"), "{written}");
    let problem = image("rotate-180", only_record(format!("{}; D3:+2;", Position::START)));
    assert_eq!(Format::Obf.write(&problem), format!("{}; E6:+2;", Position::START));
}

#[test]
fn a_numbered_picture_has_each_disc_in_the_colour_of_its_mover() {
    let mut record = Record::from(game(&format!("{BEFORE_PASS} pass e3")));
    record.metadata.black = Some("<Ann> & \x1b".to_owned());
    let svg = Picture::Numbered.svg(&record);
    // White plays c1 and, after the pass, e3, which is the ninth disc.
    let ninth = r##"<circle cx="4" cy="2" r="0.41" fill="#f8f7f2"/><text x="4" y="2.15" font-size="0.420" fill="#1a1d1f">9</text>"##;
    assert!(svg.contains(ninth) && svg.matches("<circle").count() == 4 + 9, "{svg}");
    assert!(svg.contains(r"<title>&lt;Ann&gt; &amp; \u{1b} (Black)"), "{svg}");
    // Five discs, the last move, and three legal ones.
    assert_eq!(Picture::Position.svg(&game("f5").into()).matches("<circle").count(), 9);
}

#[test]
fn what_other_programs_wrote_comes_back_letter_for_letter() {
    let link = "http://x.org/?a%5B0%5D=100%25%0A";
    for kept in [&format!("C[{link}]"), "GC[Two\nlines]", "RE[Void]", "RE[B+F]", "RE[W+T]"] {
        let sgf = Format::Sgf.write(&only_record(format!("(;GM[2]{kept};B[f5])")));
        let pgn = Format::Pgn.write(&only_record(&sgf));
        assert!(sgf.contains(kept) && !sgf.contains("TAG"), "{sgf}");
        assert_eq!(pgn.contains(link), kept.starts_with('C'), "{pgn}");
        assert_eq!(Format::Sgf.write(&only_record(&pgn)), sgf);
    }
}
