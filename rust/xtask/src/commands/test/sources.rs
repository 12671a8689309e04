//! The checks that need no Godot.

use std::time::Duration;

use anyhow::Result;

use crate::commands::report::Report;
use crate::judge::{Tally, Verdict};
use crate::workspace::{Workspace, cargo};
use crate::{gdtoolkit, library, process};

/// Includes compiling them.
const RUST_TESTS_TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

pub fn lint(workspace: &Workspace, report: &mut Report) {
    report.check("rustfmt", || process::run(cargo().args(["fmt", "--all", "--check"])));
    report.check("clippy", || {
        process::run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
    });
    for (tool, options) in [("gdlint", &[][..]), ("gdformat", &["--check"])] {
        report.check(tool, || {
            let scripts = workspace.gdscript_files()?;
            process::run(gdtoolkit::command(tool)?.current_dir(&workspace.root).args(options).args(scripts))
        });
    }
}

pub fn run_rust_tests() -> Result<Verdict> {
    let mut command = cargo();
    // The extension is tested from inside Godot. Leaving it out saves a third build of gdext.
    command.args(["test", "--workspace", "--exclude", library::PACKAGE, "--no-fail-fast"]);
    let mut verdict = Verdict::default();
    let status = process::watch(command, RUST_TESTS_TIME_LIMIT, |line| {
        println!("{line}");
        verdict.tally += parse_test_result(line).unwrap_or_default();
        if line.starts_with("test ") && line.ends_with("... FAILED") {
            verdict.problems.push(line.to_owned());
        }
        Ok(())
    })?;
    if !status.success() {
        verdict.problems.push(format!("cargo ended with {status}"));
    }
    Ok(verdict)
}

fn parse_test_result(line: &str) -> Option<Tally> {
    let (_, counts) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let (passed, counts) = counts.split_once(" passed; ")?;
    let (failed, _) = counts.split_once(" failed; ")?;
    Some(Tally { passed: passed.parse().ok()?, failed: failed.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rust_tests_are_counted_from_their_summary_lines() {
        let summary = "test result: FAILED. 12 passed; 3 failed; 0 ignored; 0 measured; finished in 0.01s";
        assert_eq!(parse_test_result(summary), Some(Tally { passed: 12, failed: 3 }));
        assert_eq!(parse_test_result("test judge::tests::passes ... ok"), None);
    }
}
