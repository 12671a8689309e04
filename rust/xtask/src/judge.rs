//! Decides from its log whether a Godot run went well, since errors do not change its exit code.

use std::fmt;
use std::ops::AddAssign;

const ANNOUNCEMENT: &str = "EXPECT:";

/// Matched anywhere in a line, which covers `SCRIPT ERROR:` and `SHADER ERROR:`, colour codes, and
/// threads that print over each other.
const SIGNS_OF_TROUBLE: [&str; 11] = [
    "ERROR:",
    "WARNING:",
    "Leaked instance",
    "leaked at exit",
    " was leaked",
    " were leaked",
    "still in use at exit",
    "Orphan StringName",
    "panicked at",
    "[panic ",
    "Program crashed",
];

const SOFTWARE_DRIVER_WARNINGS: [&str; 1] =
    ["WARNING: Could not set V-Sync mode, as changing V-Sync mode is not supported by the graphics driver."];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
}

impl Tally {
    fn parse(line: &str) -> Option<Self> {
        let (passed, failed) = line.strip_suffix(" failed")?.split_once(" passed, ")?;
        Some(Self { passed: passed.parse().ok()?, failed: failed.parse().ok()? })
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}

/// The outcome of a run or a step. It went well if there are no problems.
#[derive(Debug, Default)]
pub struct Verdict {
    pub tally: Tally,
    pub problems: Vec<String>,
}

impl Verdict {
    pub fn into_result(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.problems.is_empty(), self.problems.join("\n"));
        Ok(())
    }
}

#[derive(Default)]
pub struct Judge {
    needs_closing_line: bool,
    awaited_evidence: Option<&'static str>,
    announced: Vec<String>,
    closing_line: Option<Tally>,
    problems: Vec<String>,
}

impl Judge {
    /// A judge that also wants the closing line `N passed, N failed`.
    pub fn for_tests() -> Self {
        Self { needs_closing_line: true, ..Self::default() }
    }

    /// Wants a line containing `evidence` that Godot ran as asked, as it falls back without failing.
    pub fn requiring(self, evidence: &'static str) -> Self {
        Self { awaited_evidence: Some(evidence), ..self }
    }

    pub fn read(&mut self, line: &str) {
        if let Some(substring) = line.strip_prefix(ANNOUNCEMENT) {
            self.announce(substring.trim());
        } else if let Some(tally) = Tally::parse(line) {
            self.closing_line = Some(tally);
        } else if is_trouble(line) {
            self.account_for(line);
        } else {
            self.awaited_evidence.take_if(|evidence| line.contains(*evidence));
        }
    }

    pub fn problem_count(&self) -> usize {
        self.problems.len()
    }

    pub fn verdict(self) -> Verdict {
        let mut problems = self.problems;
        problems.extend(self.announced.iter().map(|text| format!("announced, but never came: {text}")));
        if let Some(evidence) = self.awaited_evidence {
            problems.push(format!("Godot did not run as asked: no line contains `{}`", evidence.trim()));
        }
        match self.closing_line {
            Some(tally) if tally.failed > 0 => problems.push(tally.to_string()),
            Some(Tally { passed: 0, .. }) => problems.push("no test ran".into()),
            None if self.needs_closing_line => problems.push("no closing line `N passed, N failed`".into()),
            _ => {}
        }
        Verdict { tally: self.closing_line.unwrap_or_default(), problems }
    }

    fn announce(&mut self, substring: &str) {
        if substring.is_empty() {
            self.problems.push("an empty announcement would permit any message".into());
        } else {
            self.announced.push(substring.into());
        }
    }

    fn account_for(&mut self, line: &str) {
        // The longest match leaves the vaguer announcements for the messages that only they fit.
        let matches = self.announced.iter().enumerate().filter(|(_, text)| line.contains(text.as_str()));
        match matches.max_by_key(|(_, text)| text.len()) {
            Some((index, _)) => drop(self.announced.remove(index)),
            None => self.problems.push(format!("not announced: {line}")),
        }
    }
}

fn is_trouble(line: &str) -> bool {
    SIGNS_OF_TROUBLE.iter().any(|sign| line.contains(sign)) && !SOFTWARE_DRIVER_WARNINGS.contains(&line)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOSING: &str = "2 passed, 0 failed";

    fn verdict(mut judge: Judge, log: &[&str]) -> Verdict {
        log.iter().for_each(|line| judge.read(line));
        judge.verdict()
    }

    fn problems(log: &[&str]) -> Vec<String> {
        verdict(Judge::for_tests(), log).problems
    }

    #[test]
    fn a_clean_log_passes_whatever_its_tests_are_called() {
        let log = ["Godot Engine v4.6.3", "ok   test_errors.gd test_nothing_leaked_or_panicked", CLOSING];
        let verdict = verdict(Judge::for_tests(), &log);
        assert_eq!(verdict.tally, Tally { passed: 2, failed: 0 });
        assert!(verdict.problems.is_empty());
    }

    #[test]
    fn every_kind_of_trouble_fails_even_after_the_closing_line() {
        for line in [
            "ERROR: Index out of bounds.",
            "SCRIPT ERROR: Invalid call.",
            "SHADER ERROR: Unknown identifier.",
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
            "\u{1b}[1;31mERROR:\u{1b}[0;91m in colour",
            "half a lineERROR: from another thread",
            "Leaked instance: Node:1234 - Node name:",
            "thread '<unnamed>' (12) panicked at src/lib.rs:1:1:",
            "handle_crash: Program crashed with signal 11",
        ] {
            assert_eq!(problems(&[CLOSING, line]), [format!("not announced: {line}")]);
        }
    }

    #[test]
    fn an_announcement_permits_exactly_one_message() {
        assert!(problems(&["EXPECT: too tall", "ERROR: too tall!", "   at: set_height", CLOSING]).is_empty());
        assert_eq!(
            problems(&["EXPECT: too tall", "ERROR: too tall!", "WARNING: too tall!", CLOSING]),
            ["not announced: WARNING: too tall!"]
        );
    }

    #[test]
    fn an_announcement_permits_no_earlier_message() {
        assert_eq!(
            problems(&["ERROR: too tall", "EXPECT: too tall", CLOSING]),
            ["not announced: ERROR: too tall", "announced, but never came: too tall"]
        );
    }

    #[test]
    fn only_the_first_line_of_an_error_answers_an_announcement() {
        assert_eq!(
            problems(&["EXPECT: set_height", "set_height", "ERROR: other", "   at: set_height", CLOSING]),
            ["not announced: ERROR: other", "announced, but never came: set_height"]
        );
    }

    #[test]
    fn announced_messages_may_come_in_any_order() {
        let log = ["EXPECT: pass", "EXPECT: ERROR: pass 2", "ERROR: pass 2", "ERROR: pass 1", CLOSING];
        assert!(problems(&log).is_empty());
    }

    #[test]
    fn an_empty_announcement_permits_nothing() {
        assert_eq!(problems(&["EXPECT:", "ERROR: anything", CLOSING]).len(), 2);
    }

    #[test]
    fn driver_warnings_are_allowed_only_by_their_exact_text() {
        assert!(problems(&[SOFTWARE_DRIVER_WARNINGS[0], CLOSING]).is_empty());
        assert_eq!(problems(&[&format!("{} And more.", SOFTWARE_DRIVER_WARNINGS[0]), CLOSING]).len(), 1);
    }

    #[test]
    fn a_test_run_must_close_with_passes_and_no_failures() {
        assert_eq!(problems(&["ok   test_a.gd test_b"]), ["no closing line `N passed, N failed`"]);
        assert_eq!(problems(&["0 passed, 0 failed"]), ["no test ran"]);
        assert_eq!(problems(&["3 passed, 1 failed"]), ["3 passed, 1 failed"]);
        assert!(verdict(Judge::default(), &["a benchmark's figures"]).problems.is_empty());
    }

    #[test]
    fn falling_back_to_another_renderer_fails() {
        let judged = |banner| verdict(Judge::for_tests().requiring(" - Forward+ - "), &[banner, CLOSING]);
        assert!(judged("Vulkan 1.4 - Forward+ - Using Device #0").problems.is_empty());
        assert_eq!(judged("OpenGL API 4.6 - Compatibility - Using Device").problems.len(), 1);
    }
}
