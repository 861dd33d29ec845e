//! Books as files: saving them, opening those of each version, and refusing damaged ones.

use super::*;

#[test]
fn saving_keeps_what_others_have_added_and_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.book");
    let game = random_game(&mut seeded(3), 50);
    let theirs =
        work_in(&path, &Book::new(Effort::Depth(2)), Evaluator::network(), adding(&game)).unwrap();
    let both = work_in(&path, &book_of(10), Evaluator::network(), growing(1)).unwrap();
    assert_eq!(boards(&Book::load(&path).unwrap()), &boards(&theirs) | &boards(&book_of(10)));

    for contents in [both.bytes(), VERSION_1, b"notes"] {
        fs::write(&path, contents).unwrap();
        let refused =
            work_in(&path, &Book::new(Effort::Depth(2)), Evaluator::classic(), growing(1));
        assert!(matches!(
            refused,
            Err(BuildError::Replaced | BuildError::Book(BookError::Foreign))
        ));
        assert_eq!(fs::read(&path).unwrap(), contents);
    }
}

#[test]
fn saves_at_the_same_moment_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("shared.book");
    let built_in = Book::built_in();
    let (header, entries) = (built_in.packed.header, &entries(&built_in)[..64]);
    std::thread::scope(|scope| {
        for share in entries.chunks(8) {
            scope.spawn(move || {
                for entry in share {
                    let book = Book { packed: Graph::new(header, vec![entry.clone()]).pack() };
                    work_in(path, &book, Evaluator::network(), |builder| builder.save()).unwrap();
                }
            });
        }
    });
    assert_eq!(Book::load(path).unwrap().size(), entries.len());
}

#[test]
fn a_version_1_file_still_opens_with_every_score() {
    let book = Book::from_bytes(VERSION_1).unwrap();
    assert_eq!((book.depth(), book.size()), (4, 12));
    assert_eq!(book.lines(&Position::START).len(), 4);
    let mut entries = entries(&book);
    entries.sort_by_key(|&(board, _)| board);
    let mut rewritten = Vec::new();
    for (board, entry) in entries {
        rewritten.extend([board.mover, board.opponent].map(u64::to_le_bytes).as_flattened());
        rewritten.extend([u8::from(entry.is_solved), entry.scored.len() as u8]);
        for (turn, score) in entry.scored {
            rewritten.push(entry::code_of(turn));
            rewritten.extend((score.hundredths() as i16).to_le_bytes());
        }
    }
    assert_eq!(rewritten, VERSION_1[18..VERSION_1.len() - 4]);
}

#[test]
fn a_version_2_file_still_opens() {
    let book = Book::from_bytes(VERSION_2).unwrap();
    let by_effort = [(Effort::Depth(1), 65), (Effort::Depth(3), 5)].into();
    assert_eq!(book.census(), Census { by_effort, proven: 2 });
    assert!(entries(&book).iter().any(|(_, entry)| entry.shard == Some(0)));
    assert_eq!(Graph::new(book.packed.header, entries(&book)).pack().bytes(), VERSION_2);
}

#[test]
fn a_version_2_file_with_searches_by_nodes_still_opens() {
    let book = Book::from_bytes(VERSION_2_NODES).unwrap();
    let [fewer, more] = [2048, 4096].map(Effort::of_nodes);
    assert_eq!(book.effort(), more);
    assert_eq!(book.census().by_effort, [(Effort::Depth(3), 3), (fewer, 6), (more, 3)].into());
    assert_eq!(Graph::new(book.packed.header, entries(&book)).pack().bytes(), VERSION_2_NODES);
}

#[test]
fn the_built_in_book_is_small_knows_the_start_and_is_from_the_built_in_network() {
    let book = Book::built_in();
    assert!(book.bytes().len() < 20 * book.size());
    assert_eq!(book.lines(&Position::START).len(), 4);
    assert_eq!(book.packed.header.evaluator, Some(Evaluator::network().checksum()));
    assert!(entries(&book).into_iter().all(|(board, it)| book.packed.find(board).unwrap().0 == it));
}

#[test]
fn the_built_in_book_knows_that_the_main_openings_are_level_and_varies_among_them() {
    let (book, mut random) = (Book::built_in(), seeded(1));
    let after = |moves: &str| moves.parse::<Game>().unwrap().position();
    for moves in ["f5", "f5d6", "f5f6", "f5d6c3d3c4"] {
        assert!(book.lines(&after(moves))[0].score.discs().abs() <= 0.5, "{moves}");
    }
    let position = after("f5");
    let reply = |_| book.pick(&position, Contempt::default(), margin_in(&position), &mut random);
    let replies = (0..20).filter_map(reply).map(|line| line.first_move.to_string());
    assert_eq!(BTreeSet::from_iter(replies), ["d6".into(), "f6".into()].into());
}

#[test]
fn damage_is_refused_and_a_forged_checksum_causes_no_panic() {
    for (fixture, later) in [(VERSION_1, "version 3 is"), (VERSION_2, "version 6 is")] {
        let (mut faults, mut random) = (BTreeSet::new(), seeded(5));
        for index in 0..fixture.len() {
            assert!(Book::from_bytes(&fixture[..index]).is_err());
            // Every bit near the start, and a random one of each later byte.
            let first_bit = if index < 400 { 0 } else { random.random_range(0..8) };
            for bit in (first_bit..8).take(if index < 400 { 8 } else { 1 }) {
                let mut bytes = fixture.to_vec();
                bytes[index] ^= 1 << bit;
                assert!(Book::from_bytes(&bytes).is_err());
                bytes.truncate(fixture.len() - 4);
                bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
                let unpacked = Book::from_bytes(&bytes).and_then(|book| {
                    for line in book.lines(&Position::START) {
                        let mut replay = Game::default();
                        assert!(line.moves.iter().all(|&turn| replay.play(turn).is_ok()));
                    }
                    Ok(Graph::new(
                        book.packed.header,
                        book.packed.entries().collect::<Result<_, _>>()?,
                    ))
                });
                match unpacked {
                    Ok(mut graph) => {
                        graph.aim_at(Aim::Extend(Growth::default()), None);
                        assert!(graph.cheapest(9).iter().all(|it| !it.board.is_over()));
                    }
                    Err(error) => _ = faults.insert(error.to_string()),
                }
            }
        }
        for expected in ["not an outflank book", later, "position 12: a move is illegal"] {
            assert!(faults.iter().any(|fault| fault.contains(expected)), "{faults:?}");
        }
    }
}
