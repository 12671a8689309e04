//! The official Godot release, downloaded and verified.

use std::env::consts::{ARCH, OS};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use ureq::{Agent, Proxy};
use zip::ZipArchive;

use crate::cache;

const VERSION: &str = "4.6.3-stable";
const RELEASES_URL: &str = "https://github.com/godotengine/godot/releases/download";
const SUMS_FILE: &str = "SHA512-SUMS.txt";

struct Asset {
    archive: String,
    /// The path of the program inside the archive.
    program: String,
}

impl Asset {
    fn for_platform(os: &str, arch: &str) -> Result<Self> {
        let named = |suffix: &str| format!("Godot_v{VERSION}_{suffix}");
        // On Windows only the console wrapper passes Godot's output on.
        let (archive, program) = match (os, arch) {
            ("linux", "x86_64") => (named("linux.x86_64.zip"), named("linux.x86_64")),
            ("linux", "aarch64") => (named("linux.arm64.zip"), named("linux.arm64")),
            ("windows", "x86_64") => (named("win64.exe.zip"), named("win64_console.exe")),
            ("windows", "aarch64") => (named("windows_arm64.exe.zip"), named("windows_arm64_console.exe")),
            ("macos", _) => (named("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".into()),
            _ => bail!("there is no official Godot for {os} on {arch}"),
        };
        Ok(Self { archive, program })
    }
}

/// Returns the path of the program.
pub fn ensure_installed() -> Result<PathBuf> {
    let asset = Asset::for_platform(OS, ARCH)?;
    let folder = cache::path(&format!("godot-{VERSION}"))?;
    let release_url = format!("{RELEASES_URL}/{VERSION}");
    cache::ensure(&folder, || install(&agent(Proxy::try_from_env()), &release_url, &asset, &folder))?;
    Ok(folder.join(asset.program))
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, and a public download has no secret")]
fn agent(proxy: Option<Proxy>) -> Agent {
    // This fails only if a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    Agent::config_builder()
        .proxy(proxy)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_global(Some(Duration::from_secs(30 * 60)))
        .build()
        .into()
}

fn install(agent: &Agent, release_url: &str, asset: &Asset, folder: &Path) -> Result<()> {
    let Asset { archive, program } = asset;
    eprintln!("Downloading {archive}");
    let sums = String::from_utf8(download(agent, &format!("{release_url}/{SUMS_FILE}"))?)?;
    let listed =
        listed_sum(&sums, archive).with_context(|| format!("{SUMS_FILE} does not list {archive}"))?;
    let bytes = download(agent, &format!("{release_url}/{archive}"))?;
    ensure!(sha512(&bytes).eq_ignore_ascii_case(listed), "{archive} does not match its sum in {SUMS_FILE}");

    ZipArchive::new(Cursor::new(bytes))?.extract(folder)?;
    ensure!(folder.join(program).is_file(), "{archive} does not contain {program}");
    Ok(())
}

fn download(agent: &Agent, url: &str) -> Result<Vec<u8>> {
    let failure = || format!("cannot download {url}");
    let mut bytes = Vec::new();
    let response = agent.get(url).call().with_context(failure)?;
    response.into_body().into_reader().read_to_end(&mut bytes).with_context(failure)?;
    Ok(bytes)
}

fn listed_sum<'a>(sums: &'a str, file: &str) -> Option<&'a str> {
    let mut entries = sums.lines().filter_map(|line| line.split_once(' '));
    entries.find(|(_, name)| name.trim().trim_start_matches('*') == file).map(|(sum, _)| sum)
}

fn sha512(bytes: &[u8]) -> String {
    Sha512::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::{fs, thread};

    use tempfile::TempDir;
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn asset() -> Asset {
        Asset::for_platform("linux", "x86_64").unwrap()
    }

    fn archive_holding(name: &str) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file(name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        archive.write_all(b"the engine").unwrap();
        archive.finish().unwrap().into_inner()
    }

    fn sums_listing(archive: &[u8]) -> Vec<u8> {
        let name = asset().archive;
        format!("{}  {name}.sig\n{}  {name}\n", sha512(b"another file"), sha512(archive)).into_bytes()
    }

    /// Serves a release on loopback and returns its URL.
    fn serve(sums: Option<Vec<u8>>, archive: Option<Vec<u8>>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let files = [(format!("/{SUMS_FILE} "), sums), (format!("/{} ", asset().archive), archive)];
        thread::spawn(move || {
            for mut stream in listener.incoming().map_while(Result::ok) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let (status, body) = match files.iter().find(|(path, _)| request.contains(path)) {
                    Some((_, Some(body))) => ("200 OK", body.as_slice()),
                    _ => ("404 Not Found", &[][..]),
                };
                let length = body.len();
                let head =
                    format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
                stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
            }
        });
        url
    }

    fn install_from(sums: Option<Vec<u8>>, archive: Option<Vec<u8>>) -> (Result<()>, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (install(&agent(None), &serve(sums, archive), &asset(), folder.path()), folder)
    }

    fn assert_refused(sums: Option<Vec<u8>>, archive: Option<Vec<u8>>, reason: &str) {
        let (result, folder) = install_from(sums, archive);
        let error = format!("{:#}", result.unwrap_err());
        assert!(error.contains(reason), "{error}");
        assert!(!folder.path().join(asset().program).exists());
    }

    #[test]
    fn an_archive_with_the_listed_sum_is_unpacked_ready_to_run() -> Result<()> {
        let archive = archive_holding(&asset().program);
        let (result, folder) = install_from(Some(sums_listing(&archive)), Some(archive));
        result?;
        let program = folder.path().join(asset().program);
        assert_eq!(fs::read(&program)?, b"the engine");
        #[cfg(unix)]
        assert!(which::which(&program).is_ok());
        Ok(())
    }

    #[test]
    fn an_archive_with_another_sum_or_none_is_refused() {
        let archive = Some(archive_holding(&asset().program));
        assert_refused(Some(sums_listing(b"other bytes")), archive.clone(), "does not match its sum");
        assert_refused(Some(b"00  other.zip\n".into()), archive, "does not list");
    }

    #[test]
    fn a_missing_file_is_named() {
        let archive = archive_holding(&asset().program);
        assert_refused(Some(sums_listing(&archive)), None, ".zip: http status: 404");
        assert_refused(None, Some(archive), "SHA512-SUMS.txt: http status: 404");
    }

    #[test]
    fn an_archive_without_the_program_is_refused() {
        let archive = archive_holding("README");
        assert_refused(Some(sums_listing(&archive)), Some(archive), "does not contain");
    }

    #[test]
    fn an_https_download_opens_with_a_tls_handshake() -> Result<()> {
        const HANDSHAKE_RECORD: u8 = 22;
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let url = format!("https://{}/", listener.local_addr()?);
        let server = thread::spawn(move || BufReader::new(listener.accept().ok()?.0).bytes().next()?.ok());
        assert!(download(&agent(None), &url).is_err());
        assert_eq!(server.join().unwrap(), Some(HANDSHAKE_RECORD));
        Ok(())
    }

    #[test]
    fn sums_are_sha512_in_hexadecimal() {
        assert!(sha512(b"abc").starts_with("ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee6"));
    }
}
