//! Readers that go away, and Ctrl-C. Only Unix tells of the first without a write.
#![cfg(unix)]

use crate::harness::{board_line, finish, random_game, receive, send, start};

#[test]
fn a_closed_output_ends_the_program_while_it_waits_for_input() {
    let mut child = start("analyze --depth 1 --format jsonl");
    send(&mut child, "f5\n");
    receive(&mut child);
    drop(child.stdout.take());
    let ended = finish(child);
    assert_eq!((ended.status, &*ended.stderr), (Some(0), ""));
}

/// Starts a solve that would never end, and returns once the record before it is answered.
fn start_endless_solve(options: &str) -> std::process::Child {
    let mut child = start(&format!("solve --format jsonl {options}"));
    send(&mut child, &(board_line(random_game(1, 4).position()) + "f5\n"));
    assert_eq!(receive(&mut child)["exact"], true);
    child
}

#[test]
fn a_closed_output_ends_the_program_during_a_long_search() {
    for options in ["", "--jobs 2"] {
        let mut child = start_endless_solve(options);
        drop(child.stdout.take());
        let ended = finish(child);
        assert_eq!((ended.status, &*ended.stderr), (Some(0), ""));
    }
}

#[test]
fn every_interruption_gives_the_best_result_so_far() {
    // `timeout` sends its signal twice, and so do a closing terminal and its shell.
    for (signal, times, status) in [("INT", 1, 130), ("TERM", 20, 143), ("HUP", 20, 129)] {
        // Nothing outside shows when the search has begun, and before that there is no result.
        let interrupted = (0..12).map(|attempt| {
            let child = start_endless_solve("--jobs 2");
            std::thread::sleep(std::time::Duration::from_millis(10 << attempt));
            let kill = ["-c", &format!("kill -{signal} {};", child.id()).repeat(times)];
            assert!(std::process::Command::new("sh").args(kill).status().unwrap().success());
            finish(child)
        });
        let mut runs = interrupted.inspect(|run| assert_eq!(run.status, Some(status)));
        let run = runs.find(|run| !run.stdout.is_empty()).unwrap();
        let object = &run.objects()[0];
        assert!(object["record"] == 2 && object["exact"] == false && object["move"].is_string());
        assert!(run.stderr.starts_with("stdin: line 2: interrupted"), "{}", run.stderr);
    }
}
