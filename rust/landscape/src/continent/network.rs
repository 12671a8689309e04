//! Rivers and lakes as one tree of capsules, grown from the sea.
//!
//! Water that touches other water is tied to it, along the whole way between the two in the tree. So ties make
//! connected flats, each with one way out, and no choice of levels can trap or split a river.

use glam::Vec2;
use rustc_hash::FxHashMap;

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
    bins: FxHashMap<usize, Vec<u32>>,
}

impl Network {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            capsules: vec![Capsule::default()],
            links: vec![Link::default()],
            lattice,
            bins: FxHashMap::default(),
        }
    }

    /// Adds the river as far as its first touch, or to its end if that is in the sea. Returns whether it did.
    pub fn add_river(&mut self, course: &[Station], ends_at_sea: bool) -> bool {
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
        let Some(mouth) = mouth.filter(|_| pieces.len() >= SHORTEST_RIVER) else { return false };
        let first = self.capsules.len();
        for (capsule, grade) in pieces.into_iter().rev() {
            let next = if self.capsules.len() == first { mouth } else { self.capsules.len() - 1 };
            self.push(capsule, Link { next, is_tied: next == mouth, grade });
        }
        let mut ties = self.touches_from(first);
        ties.extend(self.hairpins(first));
        self.keep_if_tied(first, ties)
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
        let ties = self.touches_from(first);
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
        let near = self.lattice.cells_in(low, high).filter_map(|cell| self.bins.get(&cell)).flatten();
        near.map(|&other| other as usize).filter(|&other| self.capsules[other].gap_between(capsule) < TOUCH)
    }

    fn touches_from(&self, first: usize) -> Vec<[usize; 2]> {
        let touches = |new: usize| self.touching(&self.capsules[new]).map(move |old| [new, old]);
        (first..self.capsules.len()).flat_map(touches).collect()
    }

    /// Where the newest river touches itself round a bend.
    fn hairpins(&self, first: usize) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for (low, capsule) in self.capsules.iter().enumerate().skip(first) {
            let (mut way, mut free_until) = (0.0, 0.0);
            for (high, other) in self.capsules.iter().enumerate().skip(low + 1) {
                way += 0.5 * (self.capsules[high - 1].length() + other.length());
                if way < free_until {
                    continue;
                }
                let chord = capsule.middle().distance(other.middle());
                // The river cannot come back sooner than by the straight way.
                free_until = way + chord - 2.0 * capsule.radius() - 16.0;
                if way > STRAIGHT * chord && capsule.gap_between(other) < TOUCH {
                    pairs.push([high, low]);
                }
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
            let [low, high] = capsule.bounds(0.0);
            self.lattice
                .cells_in(low, high)
                .for_each(|cell| self.bins.entry(cell).or_default().push(index as u32));
        }
        true
    }
}
