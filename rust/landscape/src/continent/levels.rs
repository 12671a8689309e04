//! Gives each capsule a level, from the sea up: flats, rapids and falls.

use super::network::{Network, SEA};
use crate::math::{chance, ease, floor, lerp};

/// A lower fall leaves no room for a cave under the river's bed.
const CAVE_DROP: i16 = 8;
/// How far below a fall its gorge has opened, for the narrowest stream.
const GORGE_LENGTH: f32 = 60.0;

/// The flat that a capsule belongs to, as far up as that capsule.
#[derive(Clone, Copy)]
struct Flat {
    length: f32,
    /// It ends once the grade is this far above it.
    patience: i32,
}

/// `waterfalls` is the share of flats that end in a high fall, where the land is steep enough for one.
pub fn settle(network: &mut Network, waterfalls: f32, seed: u64) {
    let Network { capsules, links, .. } = network;
    let mut to_lake: Vec<_> =
        capsules.iter().map(|capsule| if capsule.is_lake { 0.0 } else { f32::MAX }).collect();
    for index in (SEA + 1..links.len()).rev() {
        let link = links[index];
        links[link.next].grade = links[link.next].grade.min(link.grade);
        let way = to_lake[index] + if link.is_tied { 0.0 } else { capsules[link.next].length() };
        to_lake[link.next] = to_lake[link.next].min(way);
    }

    let new_flat = |index: usize| {
        let [kind, size] = [0, 1].map(|salt| chance(seed, [index as i32, salt]));
        let patience = match kind {
            _ if kind < waterfalls => lerp(6.0, 19.0, size),
            _ if kind < 2.2 * waterfalls => lerp(2.0, 5.0, size),
            _ => 1.0,
        };
        Flat { length: 0.0, patience: patience as i32 }
    };
    let mut flats = vec![new_flat(SEA); links.len()];
    for (index, link) in links.iter().enumerate().skip(SEA + 1) {
        let (below, flat) = (capsules[link.next].level, flats[link.next]);
        let rise = floor(link.grade) - i32::from(below);
        // Across a shorter flat, the two beside it could meet on the inside of a bend.
        let shortest = 2.0 * capsules[index].radius() + 0.5;
        let is_due = match to_lake[index] {
            // A lake that was held down would lie in a pit.
            0.0 => true,
            way if way < shortest => false,
            _ => rise >= flat.patience || flat.length > 50.0 + 16.0 * flat.patience as f32,
        };
        let steps = !link.is_tied && rise > 0 && flat.length >= shortest && is_due;
        let capsule = &mut capsules[index];
        capsule.drop = if steps { rise as i16 } else { 0 };
        capsule.level = below + capsule.drop;
        capsule.has_cave = capsule.drop >= CAVE_DROP && chance(seed, [index as i32, 2]) < 0.6;
        flats[index] = if steps || link.next == SEA { new_flat(index) } else { flat };
        flats[index].length += capsule.length();
        capsules[link.next].plunge = capsules[link.next].plunge.max(capsules[index].drop);
    }

    // In an open valley, the ground that holds the water above a fall would stand there like a dam.
    for (index, link) in links.iter().enumerate().skip(SEA + 1).rev() {
        let fall = 255.0 * ease(2.0, 7.0, capsules[index].drop.into());
        capsules[index].gorge = capsules[index].gorge.max(fall as u8);
        let fading = 255.0 * capsules[index].length() / (GORGE_LENGTH + 6.0 * capsules[index].radius());
        let gorge = capsules[index].gorge.saturating_sub(fading as u8);
        capsules[link.next].gorge = capsules[link.next].gorge.max(gorge);
    }
    for (index, link) in links.iter().enumerate().skip(SEA + 1) {
        capsules[index].gorge = capsules[index].gorge.max(capsules[link.next].gorge.saturating_sub(50));
    }
}
