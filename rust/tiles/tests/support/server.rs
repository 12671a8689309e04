//! A server on loopback that can also answer wrongly.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use strata_tiles::TileKey;

#[derive(Clone)]
pub struct Request {
    pub target: String,
    pub headers: HashMap<String, String>,
}

impl Request {
    pub fn key(&self) -> TileKey {
        let numbers: Vec<u32> =
            self.target.split(['/', '.', '?']).filter_map(|part| part.parse().ok()).collect();
        TileKey { z: numbers[0] as u8, x: numbers[1], y: numbers[2] }
    }

    /// The part of a file that was asked for.
    pub fn part_of(&self, file: &[u8], headers: &str) -> Vec<u8> {
        let Some(range) = self.headers.get("range") else { return answer(200, headers, file) };
        let (start, last) = range["bytes=".len()..].split_once('-').unwrap();
        let (start, last) = (start.parse().unwrap(), last.parse::<usize>().unwrap().min(file.len() - 1));
        if start > last {
            return answer(416, "", b"");
        }
        answer(
            206,
            &format!("{headers}\nContent-Range: bytes {start}-{last}/{}", file.len()),
            &file[start..=last],
        )
    }
}

/// `headers` has one on each line.
pub fn answer(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let headers: String =
        headers.lines().filter(|line| !line.is_empty()).flat_map(|line| [line, "\r\n"]).collect();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

type Handler = Arc<dyn Fn(&Request) -> Vec<u8> + Send + Sync>;

pub struct Server {
    pub url: String,
    handler: Arc<Mutex<Handler>>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(handler: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, handler: Arc::new(Mutex::new(Arc::new(handler))), requests: Arc::default() };
        let (handler, requests) = (server.handler.clone(), server.requests.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (handler, requests) = (handler.lock().clone(), requests.clone());
                thread::spawn(move || {
                    let request = read(&stream)?;
                    requests.lock().push(request.clone());
                    stream.write_all(&handler(&request)).ok()
                });
            }
        });
        server
    }

    pub fn set(&self, handler: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) {
        *self.handler.lock() = Arc::new(handler);
    }

    pub fn hang_up(&self) {
        self.set(|_| Vec::new());
    }

    pub fn template(&self) -> String {
        format!("{}/SECRET/{{z}}/{{x}}/{{y}}.pbf?key=SECRET", self.url)
    }

    /// Since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock())
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let target = lines.next()?.split(' ').nth(1)?.into();
    let header =
        |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
    Some(Request { target, headers: lines.filter_map(header).collect() })
}
