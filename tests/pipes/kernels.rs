//! Choosing a kernel through the environment.

use std::process::{Command, Output};

fn bench_with_kernel(name: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.args(["bench", "--quick"]).env("OUTFLANK_KERNEL", name).output().unwrap()
}

#[test]
fn a_named_kernel_is_used_and_counts_the_same_nodes() {
    let [fastest, portable] = ["", "portable"].map(bench_with_kernel);
    assert!(fastest.status.success());
    assert!(String::from_utf8_lossy(&portable.stderr).contains("(portable)"));
    assert_eq!(fastest.stdout, portable.stdout);
}

#[test]
fn an_unknown_kernel_is_wrong_usage() {
    let output = bench_with_kernel("abacus");
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(message.contains("OUTFLANK_KERNEL is \"abacus\"") && message.contains("portable"));
}
