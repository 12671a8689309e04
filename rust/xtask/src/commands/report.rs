//! Counts the steps of a test run, which goes on after a failure so that one run shows them all.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judge::{Tally, Verdict};

#[derive(Default)]
pub struct Report {
    tally: Tally,
    failures: Vec<(String, Vec<String>)>,
}

pub struct FinishedStep {
    pub title: String,
    pub log: String,
    pub verdict: Verdict,
    pub took: Duration,
}

impl Report {
    /// A step that counts only if it fails.
    pub fn prepare<T>(&mut self, title: &str, step: impl FnOnce() -> Result<T>) -> Option<T> {
        let mut prepared = None;
        self.tests(title, || {
            prepared = Some(step()?);
            Ok(Verdict::default())
        });
        prepared
    }

    /// A step that counts as one test.
    pub fn check(&mut self, title: &str, step: impl FnOnce() -> Result<()>) {
        self.tests(title, || {
            step()?;
            Ok(Verdict { tally: Tally { passed: 1, failed: 0 }, problems: Vec::new() })
        });
    }

    /// A step that counts its own tests. A problem that none of them accounts for is one more failure.
    pub fn tests(&mut self, title: &str, step: impl FnOnce() -> Result<Verdict>) {
        println!("\n== {title}");
        let start = Instant::now();
        let verdict = step()
            .unwrap_or_else(|error| Verdict { problems: vec![format!("{error:#}")], ..Verdict::default() });
        self.count(title, verdict, start.elapsed());
    }

    /// A step that ran beside the others.
    pub fn add(&mut self, FinishedStep { title, log, verdict, took }: FinishedStep) {
        print!("\n== {title}\n{log}");
        self.count(&title, verdict, took);
    }

    fn count(&mut self, title: &str, Verdict { mut tally, problems }: Verdict, took: Duration) {
        let outcome = if problems.is_empty() { "ok" } else { "FAILED" };
        println!("-- {outcome} in {:.1} s", took.as_secs_f32());
        if !problems.is_empty() {
            tally.failed = tally.failed.max(1);
            self.failures.push((title.to_owned(), problems));
        }
        self.tally += tally;
    }

    pub fn finish(self) -> ExitCode {
        for (title, problems) in &self.failures {
            println!("\nFAILED: {title}");
            problems.iter().flat_map(|problem| problem.lines()).for_each(|line| println!("    {line}"));
        }
        println!("\n{}", self.tally);
        if self.tally.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn a_problem_fails_the_run_although_every_test_passed() {
        let mut report = Report::default();
        assert_eq!(report.prepare("build", || Ok(7)), Some(7));
        report.check("lint", || Ok(()));
        report.tests("leaky", || {
            Ok(Verdict { tally: Tally { passed: 3, failed: 0 }, problems: vec!["a leak".into()] })
        });
        report.check("format", || bail!("badly formatted"));
        assert_eq!(report.tally, Tally { passed: 4, failed: 2 });
        assert_eq!(report.finish(), ExitCode::FAILURE);
    }
}
