//! `cargo xtask test`

mod in_godot;
mod sources;

use std::process::ExitCode;

use super::report::Report;
use crate::workspace::Workspace;

pub fn run(workspace: &Workspace, filter: Option<&str>) -> ExitCode {
    let mut report = Report::default();
    let check_sources = |report: &mut Report| {
        if filter.is_none() {
            sources::lint(workspace, report);
            report.tests("Rust tests", sources::run_rust_tests);
        }
    };
    in_godot::run(workspace, filter, &mut report, check_sources);
    report.finish()
}
