//! Running other programs.

use std::io::{self, BufRead, BufReader, PipeReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Runs a program on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(status.success(), "{} ended with {status}", name(command));
    Ok(())
}

/// Runs a program for its standard output, and fails if it does.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(output.status.success(), "{} ended with {}", name(command), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The standard output of a program that may well be absent or fail. It prints nothing.
pub fn probe(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Hands each line of a program's output to `on_line`. Its stdout and stderr share one pipe, which
/// keeps them in order. The program is killed when `limit` passes or `on_line` fails.
pub fn watch(
    mut command: Command,
    limit: Duration,
    mut on_line: impl FnMut(&str) -> Result<()>,
) -> Result<ExitStatus> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = OwnedChild::spawn(&mut command)?;
    // The command holds this side's write ends, and the pipe cannot end while they are open.
    drop(command);

    let lines = read_lines(reader);
    let deadline = Instant::now() + limit;
    while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
        if let Ok(line) = lines.recv_timeout(time_left) {
            on_line(&line)?;
        } else if let Some(status) = child.0.try_wait()? {
            return Ok(status);
        } else {
            thread::sleep(POLL_INTERVAL);
        }
    }
    bail!("stopped at the time limit of {limit:?}")
}

/// Reads on another thread, so that the receiver can wait with a time limit.
pub fn read_lines(reader: PipeReader) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        let lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines
            .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
            .try_for_each(|line| sender.send(line))
    });
    receiver
}

/// A child process that ends when this value is dropped.
pub struct OwnedChild(Child);

impl OwnedChild {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        #[cfg(target_os = "linux")]
        end_with_parent(command);
        Ok(Self(command.spawn().with_context(|| format!("cannot start {}", name(command)))?))
    }

    /// Gives the process a moment to remove its sockets and lock files.
    #[cfg(unix)]
    fn ask_to_end(&mut self) {
        use rustix::process::{Pid, Signal, kill_process};

        if self.is_running() && kill_process(Pid::from_child(&self.0), Signal::TERM).is_ok() {
            let deadline = Instant::now() + Duration::from_secs(2);
            while self.is_running() && Instant::now() < deadline {
                thread::sleep(POLL_INTERVAL);
            }
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for OwnedChild {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.ask_to_end();
        if self.is_running() && self.0.kill().is_ok() {
            let _ = self.0.wait();
        }
    }
}

/// Covers the case where xtask itself is killed and no destructor runs.
#[cfg(target_os = "linux")]
fn end_with_parent(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, set_parent_process_death_signal};

    // SAFETY: the closure makes one system call and neither allocates nor locks, so it may run
    // between fork and exec.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
}

fn name(command: &Command) -> String {
    let program = Path::new(command.get_program());
    program.file_name().unwrap_or(program.as_os_str()).to_string_lossy().into_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn watch_shell(script: &str, limit: Duration) -> (Result<ExitStatus>, Vec<String>) {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        let mut lines = Vec::new();
        let status = watch(command, limit, |line| {
            lines.push(line.to_owned());
            Ok(())
        });
        (status, lines)
    }

    #[test]
    fn both_streams_arrive_in_order_with_the_exit_code() {
        let (status, lines) = watch_shell("echo 1; echo 2 >&2; printf 3; exit 7", Duration::from_secs(60));
        assert_eq!(lines, ["1", "2", "3"]);
        assert_eq!(status.unwrap().code(), Some(7));
    }

    #[test]
    fn a_program_that_hangs_is_killed_even_if_it_ignores_requests() {
        let (status, lines) = watch_shell("trap '' TERM; echo $$; exec sleep 600", Duration::from_secs(2));
        assert!(status.unwrap_err().to_string().contains("time limit"));
        let pid = rustix::process::Pid::from_raw(lines[0].parse().unwrap()).unwrap();
        assert!(rustix::process::test_kill_process(pid).is_err());
    }

    #[test]
    fn endless_output_does_not_outlast_the_limit() {
        let (status, _) = watch_shell("while :; do echo more; done", Duration::from_millis(200));
        assert!(status.unwrap_err().to_string().contains("time limit"));
    }
}
