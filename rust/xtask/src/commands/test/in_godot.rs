//! The checks that run in Godot, each in a process of its own.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::commands::report::{FinishedStep, Report};
use crate::display::Display;
use crate::godot::variants::{PHYSICS_ENGINES, RENDERERS};
use crate::godot::{self, Godot};
use crate::judge::{Judge, Verdict};
use crate::project::Project;
use crate::workspace::{DEMO_PROJECT, Workspace};
use crate::{files, library};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const RUNNER: &str = "res://tests/runner.gd";
const PARSE_CHECK: &str = "rust/xtask/scripts/parse_check.gd";

struct TestFiles {
    headless: Vec<String>,
    physics: Vec<String>,
    rendering: Vec<String>,
    standalone: Vec<String>,
}

impl TestFiles {
    fn find(workspace: &Workspace, filter: Option<&str>) -> Result<Self> {
        let find = |prefix| workspace.scripts_matching(prefix, filter);
        let files = Self {
            headless: find("tests/headless/test_")?,
            physics: find("tests/physics/test_")?,
            rendering: find("tests/rendering/test_")?,
            standalone: find("tests/standalone/")?,
        };
        let groups = [&files.headless, &files.physics, &files.rendering, &files.standalone];
        ensure!(
            groups.iter().any(|group| !group.is_empty()),
            "no test file has `{}` in its path",
            filter.unwrap_or("tests/")
        );
        Ok(files)
    }
}

/// The rendering tests take about as long as all other steps, `meanwhile` included, so they run beside those.
pub fn run(
    workspace: &Workspace,
    filter: Option<&str>,
    report: &mut Report,
    meanwhile: impl FnOnce(&mut Report),
) {
    let Some((files, godot)) = report.prepare("build", || {
        let found = (TestFiles::find(workspace, filter)?, Godot::find()?);
        library::build(workspace)?;
        Ok(found)
    }) else {
        return meanwhile(report);
    };
    let mut linked = None;
    // The tests still run after an untidy import: their own errors are usually the clearer ones.
    report.prepare("import", || linked.insert(Project::demo(workspace, &godot)?).import());
    let Some(project) = linked else { return meanwhile(report) };
    let display =
        (!files.rendering.is_empty()).then(|| report.prepare("display", || Display::open(&godot))).flatten();

    thread::scope(|scope| {
        let rendering = display
            .as_ref()
            .map(|display| scope.spawn(|| run_rendering_tests(&project, &files.rendering, display)));
        meanwhile(report);
        if filter.is_none() {
            report.check("typed GDScript", || check_scripts_parse(workspace, &project));
        }
        run_headless_tests(workspace, &project, &files, report);
        let finished = rendering.map(|thread| thread.join().expect("running tests should not panic"));
        finished.into_iter().flatten().for_each(|step| report.add(step));
    });
}

fn run_headless_tests(workspace: &Workspace, project: &Project, files: &TestFiles, report: &mut Report) {
    for script in &files.headless {
        report
            .tests(script, || Ok(run_test_file(project.headless_script(RUNNER), script, Judge::for_tests())));
    }
    run_physics_tests(project, &files.physics, report);
    for script in &files.standalone {
        report.tests(script, || run_in_empty_project(workspace, project.godot, script));
    }
}

/// The demo project's settings make an untyped declaration a parse error outside the tests.
fn check_scripts_parse(workspace: &Workspace, project: &Project) -> Result<()> {
    let mut command = project.headless_script(workspace.root.join(PARSE_CHECK));
    command.arg("--");
    for script in workspace.gdscript_files()? {
        if let Some(path) = script.strip_prefix(DEMO_PROJECT).and_then(|rest| rest.strip_prefix('/')) {
            command.arg(format!("res://{path}"));
        } else if script.starts_with("addons/") {
            command.arg(format!("res://{script}"));
        }
    }
    godot::judge_aloud(command, TIME_LIMIT, Judge::for_tests()).into_result()
}

fn run_physics_tests(project: &Project, scripts: &[String], report: &mut Report) {
    for script in scripts {
        for engine in PHYSICS_ENGINES {
            report.tests(&format!("{script} with {}", engine.name), || {
                let mut command = project.headless_script(RUNNER);
                engine.select(&mut command, &project.folder)?;
                Ok(run_test_file(command, script, Judge::for_tests().requiring(engine.evidence)))
            });
        }
    }
}

fn run_rendering_tests(project: &Project, scripts: &[String], display: &Display) -> Vec<FinishedStep> {
    let mut finished = Vec::new();
    for script in scripts {
        for renderer in RENDERERS {
            let (mut command, start) = (project.command(), Instant::now());
            display.attach(&mut command);
            // Tests draw few pixels, so Mesa would spend half of their time on optimizing shaders.
            command.env("GALLIVM_PERF", "nopt");
            // It then refuses programs that other runs have left in `user://`.
            command.env("XDG_DATA_HOME", project.folder.join(".godot/test_data"));
            renderer.select(&mut command);
            command.args(["--script", RUNNER, "--", &format!("res://{script}")]);
            let (verdict, log) =
                godot::judge_with_log(command, TIME_LIMIT, Judge::for_tests().requiring(renderer.evidence));
            finished.push(FinishedStep {
                title: format!("{script} with {}", renderer.name),
                log,
                verdict,
                took: start.elapsed(),
            });
        }
    }
    finished
}

fn run_test_file(mut runner: Command, script: &str, judge: Judge) -> Verdict {
    runner.arg("--").arg(format!("res://{script}"));
    godot::judge_aloud(runner, TIME_LIMIT, judge)
}

/// Shows that the addon folder is all that a user needs.
fn run_in_empty_project(workspace: &Workspace, godot: &Godot, script: &str) -> Result<Verdict> {
    let parent = tempfile::tempdir()?;
    let project = Project::with_only_the_addon(workspace, godot, parent.path().join("my first game"))?;
    let name = script.rsplit('/').next().unwrap_or(script);
    files::copy(&workspace.root.join(script), &project.folder.join(name))?;
    project.import()?;
    Ok(godot::judge_aloud(project.headless_script(format!("res://{name}")), TIME_LIMIT, Judge::for_tests()))
}
