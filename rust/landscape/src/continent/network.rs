//! Rivers and lakes as one tree of capsules, grown from the sea.
//!
//! Water that touches other water is tied to it, along the whole way between the two in the tree. So ties make
//! connected flats, each with one way out, and no choice of levels can trap or split a river.

use std::ops::Range;

use glam::Vec2;

use super::capsule::Capsule;
use super::course::Station;
use super::grid::Lattice;

/// Water with less ground than this between counts as touching.
const TOUCH: f32 = 3.0;
/// Neighbours on a river are free to differ in level while the way between them is less than this many chords.
const STRAIGHT: f32 = 1.12;
/// A tie that would cut a river down by more than this is refused.
const DEEPEST_TIE: f32 = 16.0;
const SHORTEST_RIVER: usize = 10;
/// The index of the root.
pub const SEA: usize = 0;

#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Where the water goes, which is always a lower index.
    pub next: usize,
    /// Whether it must have the level of `next`.
    pub is_tied: bool,
    /// Its water must not stand higher than this.
    pub grade: f32,
}

pub struct Network {
    pub capsules: Vec<Capsule>,
    pub links: Vec<Link>,
    lattice: Lattice,
    /// For each cell, its newest entry; 0 if it has none.
    bins: Vec<u32>,
    entries: Vec<Entry>,
}

/// A capsule in a cell.
#[derive(Clone, Copy, Default)]
struct Entry {
    bounds: [Vec2; 2],
    capsule: u32,
    older: u32,
}

impl Network {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            capsules: vec![Capsule::default()],
            links: vec![Link::default()],
            lattice,
            bins: vec![0; lattice.nodes().len()],
            entries: vec![Entry::default()],
        }
    }

    /// Adds the river as far as its first touch, or to its end if that is in the sea. Returns whether it did, or
    /// `None` if the course reaches no water.
    pub fn add_river(&mut self, course: &[Station], ends_at_sea: bool) -> Option<bool> {
        let (mut pieces, mut mouth) = (Vec::new(), ends_at_sea.then_some(SEA));
        for pair in course.windows(2) {
            let capsule = Capsule::new([pair[0].at, pair[1].at], [pair[0].radius, pair[1].radius]);
            pieces.push((capsule, pair[1].grade));
            let touched =
                self.touching(&capsule).map(|other| (self.capsules[other].gap_to(pair[1].at), other));
            if let Some((_, other)) = touched.min_by(|a, b| a.0.total_cmp(&b.0)) {
                pieces.push((self.connector(pair[1].at, pair[1].radius, other), pair[1].grade));
                mouth = Some(other);
                break;
            }
        }
        let (mouth, first) = (mouth?, self.capsules.len());
        if pieces.len() < SHORTEST_RIVER {
            return Some(false);
        }
        for (capsule, grade) in pieces.into_iter().rev() {
            let next = if self.capsules.len() == first { mouth } else { self.capsules.len() - 1 };
            self.push(capsule, Link { next, is_tied: next == mouth, grade });
        }
        // Only the connector and the piece before it can touch other water.
        let mut ties = self.touches_of(first..first + 2);
        ties.extend(self.hairpins(first));
        Some(self.keep_if_tied(first, ties))
    }

    /// Adds a lake, whose capsules must hang together, to the river that passes `outlet`. Returns whether it did.
    pub fn add_lake(&mut self, outlet: Vec2, grade: f32, capsules: Vec<Capsule>) -> bool {
        let probe = Capsule::new([outlet; 2], [self.lattice.spacing; 2]);
        let rivers = self.touching(&probe).map(|other| (self.capsules[other].gap_to(outlet), other));
        let Some((_, next)) = rivers.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        let first = self.capsules.len();
        for capsule in [self.connector(outlet, 5.0, next)].into_iter().chain(capsules) {
            self.push(Capsule { is_lake: true, ..capsule }, Link { next, is_tied: true, grade });
        }
        // The whole lake has one grade and one way out, so any of its capsules stands for all.
        let mut ties: Vec<_> =
            self.touches_of(first..self.capsules.len()).into_iter().map(|[_, old]| [first, old]).collect();
        ties.sort_unstable();
        ties.dedup();
        self.keep_if_tied(first, ties)
    }

    fn connector(&self, from: Vec2, radius: f32, to: usize) -> Capsule {
        Capsule::new([from, self.capsules[to].nearest(from).0], [radius; 2])
    }

    fn push(&mut self, capsule: Capsule, link: Link) {
        self.capsules.push(capsule);
        self.links.push(link);
    }

    /// Of the capsules that were kept. May name one more than once.
    fn touching(&self, capsule: &Capsule) -> impl Iterator<Item = usize> {
        let [low, high] = capsule.bounds(TOUCH);
        let entry = |index: u32| (index > 0).then(|| &self.entries[index as usize]);
        let entries =
            move |cell: usize| std::iter::successors(entry(self.bins[cell]), move |last| entry(last.older));
        (self.lattice.cells_in(low, high).flat_map(entries))
            .filter(move |entry| (entry.bounds[0].cmplt(high) & entry.bounds[1].cmpgt(low)).all())
            .map(|entry| entry.capsule as usize)
            .filter(|&other| self.capsules[other].gap_between(capsule) < TOUCH)
    }

    fn touches_of(&self, capsules: Range<usize>) -> Vec<[usize; 2]> {
        capsules.flat_map(|new| self.touching(&self.capsules[new]).map(move |old| [new, old])).collect()
    }

    /// Where the newest river touches itself round a bend.
    fn hairpins(&self, first: usize) -> Vec<[usize; 2]> {
        let (river, mut pairs, mut total, mut longest) = (&self.capsules[first..], Vec::new(), 0.0, 1.0f32);
        let to_middle = |capsule: &Capsule| {
            let length = capsule.length();
            (total, longest) = (total + length, longest.max(length));
            total - 0.5 * length
        };
        let ways: Vec<_> = river.iter().map(to_middle).collect();
        for (low, capsule) in river.iter().enumerate() {
            let mut high = low + 1;
            while let Some(other) = river.get(high) {
                let chord = capsule.middle().distance(other.middle());
                if ways[high] - ways[low] > STRAIGHT * chord
                    && chord < capsule.radius() + other.radius() + longest + TOUCH
                    && capsule.gap_between(other) < TOUCH
                {
                    pairs.push([first + high, first + low]);
                }
                // The river cannot come back sooner than by the straight way.
                high += (((chord - 2.0 * capsule.radius() - 16.0) / longest) as usize).max(1);
            }
        }
        pairs
    }

    /// Ties each pair and keeps the capsules from `first` on, or drops them if a tie would cut too deep.
    fn keep_if_tied(&mut self, first: usize, pairs: Vec<[usize; 2]>) -> bool {
        let mut tied = Vec::new();
        for [mut a, mut b] in pairs {
            let (mut low, mut high) = (f32::MAX, f32::MIN);
            loop {
                (a, b) = (a.max(b), a.min(b));
                let grade = self.links[a].grade.max(0.0);
                (low, high) = (low.min(grade), high.max(grade));
                if high - low > DEEPEST_TIE {
                    self.capsules.truncate(first);
                    self.links.truncate(first);
                    return false;
                } else if a == b {
                    break;
                }
                tied.push(a);
                a = self.links[a].next;
            }
        }
        tied.into_iter().for_each(|index| self.links[index].is_tied = true);
        for (index, capsule) in self.capsules.iter().enumerate().skip(first) {
            let bounds = capsule.bounds(0.0);
            for cell in self.lattice.cells_in(bounds[0], bounds[1]) {
                let older = std::mem::replace(&mut self.bins[cell], self.entries.len() as u32);
                self.entries.push(Entry { bounds, capsule: index as u32, older });
            }
        }
        true
    }
}
