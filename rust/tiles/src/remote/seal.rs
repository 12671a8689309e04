//! Encrypts what is cached under the URL that it came from, which also shows damage.
//!
//! A TileJSON document repeats the key that it was asked for with, and players send their data folders with bug reports.

use bytes::Bytes;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};

/// The prefix keeps it apart from the digest that names the file.
fn key_of(name: &str) -> Option<LessSafeKey> {
    let digest = digest(&SHA256, format!("seal {name}").as_bytes());
    UnboundKey::new(&CHACHA20_POLY1305, digest.as_ref()).map(LessSafeKey::new).ok()
}

pub fn close(name: &str, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).ok()?.expose();
    key_of(name)?
        .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
        .ok()?;
    bytes.extend(nonce);
    Some(bytes)
}

pub fn open(name: &str, mut bytes: Vec<u8>) -> Option<Bytes> {
    let (sealed, nonce) = bytes.split_last_chunk_mut()?;
    let length =
        key_of(name)?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed).ok()?.len();
    Some(Bytes::from(bytes).slice(..length))
}
