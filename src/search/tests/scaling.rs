//! Many threads in virtual time, where every run is the same.

use super::{check_lines, engine, true_score};
use crate::testing::{random_game, seeded};
use crate::{Game, Limits};

#[test]
fn threads_that_take_turns_prove_the_right_scores_the_same_way_each_time() {
    let mut random = seeded(20);
    for (round, threads) in [2, 3, 8, 32].into_iter().cycle().take(12).enumerate() {
        let position = random_game(&mut random, 14 + round as u32 % 2).position();
        let limits = if round % 3 == 0 { Limits::solve().for_all_moves() } else { Limits::solve() };
        let [(first, timing), (second, again)] =
            [(); 2].map(|()| engine(threads).simulate(&position, &limits));
        assert_eq!((first.score, first.is_exact()), (true_score(position), true));
        check_lines(position, &first);
        assert_eq!((first.nodes, first.lines, timing), (second.nodes, second.lines, again));
    }
}

#[test]
fn eight_threads_share_the_work_of_a_solve_and_of_a_midgame() {
    let endgame = "-OOOOOO---OXXO----XXOOOX--XXOOOXXXXXOXOX-XXXXOO---XXOO----XO---- X";
    let opening: Game = "f5d6c3d3c4f4".parse().unwrap();
    let searches = [
        (endgame.parse().unwrap(), Limits::solve(), 3.5),
        (opening.position(), Limits::depth(15), 1.5),
    ];
    for (position, limits, least_speed_up) in searches {
        let [alone, team] = [1, 8].map(|threads| engine(threads).simulate(&position, &limits).1);
        assert_eq!(alone.span, alone.work);
        assert!(team.work <= 8 * team.span, "{team:?}");
        let speed_up = alone.span as f64 / team.span as f64;
        assert!(speed_up > least_speed_up, "{speed_up} in {position}");
    }
}
