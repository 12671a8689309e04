//! A Godot process under a time limit and a judge.

use std::process::Command;
use std::time::Duration;

use anyhow::ensure;

use crate::judge::{Judge, Verdict};
use crate::process;

/// An error that repeats every frame would otherwise fill the log until the time limit.
const MAX_PROBLEMS: usize = 50;

/// Shows the log as it comes.
pub fn judge_aloud(command: Command, limit: Duration, judge: Judge) -> Verdict {
    run(command, limit, judge, |line| println!("{line}"))
}

/// Shows the log only if something went wrong.
pub fn judge_quietly(command: Command, limit: Duration, judge: Judge) -> Verdict {
    let (verdict, log) = judge_with_log(command, limit, judge);
    if !verdict.problems.is_empty() {
        print!("{log}");
    }
    verdict
}

/// Shows nothing.
pub fn judge_with_log(command: Command, limit: Duration, judge: Judge) -> (Verdict, String) {
    let mut log = String::new();
    (run(command, limit, judge, |line| log.extend([line, "\n"])), log)
}

fn run(command: Command, limit: Duration, mut judge: Judge, mut show: impl FnMut(&str)) -> Verdict {
    let ending = process::watch(command, limit, |line| {
        show(line);
        judge.read(line);
        ensure!(judge.problem_count() < MAX_PROBLEMS, "stopped after {MAX_PROBLEMS} problems");
        Ok(())
    });
    let mut verdict = judge.verdict();
    match ending {
        Ok(status) if status.success() => {}
        Ok(status) => verdict.problems.push(format!("Godot ended with {status}")),
        Err(error) => verdict.problems.push(format!("{error:#}")),
    }
    verdict
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn problems_of(script: &str) -> Vec<String> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run(command, Duration::from_secs(60), Judge::for_tests(), |_| {}).problems
    }

    #[test]
    fn a_bad_exit_code_fails_a_clean_log() {
        assert!(problems_of("echo 1 passed, 0 failed").is_empty());
        assert_eq!(problems_of("echo 1 passed, 0 failed; exit 3"), ["Godot ended with exit status: 3"]);
    }

    #[test]
    fn a_flood_of_errors_ends_the_run() {
        let problems = problems_of("while :; do echo ERROR: again; done");
        assert_eq!(problems.last().unwrap(), "stopped after 50 problems");
    }
}
