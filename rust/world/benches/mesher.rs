//! Strata's mesher beside the `binary-greedy-meshing` crate, on one thread and the same terrain.
//!
//! Each starts from plain `u16` ids in its own layout and chunk size. Only Strata computes ambient occlusion.

mod support;

use std::collections::{BTreeSet, HashMap};
use std::task::Waker;

use binary_greedy_meshing as peer;
use glam::IVec3;
use strata_mesher::mesh_section;
use strata_voxel::*;
use strata_worldgen::*;

const PEER_EDGE: usize = 62;
/// Eight of the peer's chunks a side, or 31 sections. Its two layers of chunks are 124 voxels high.
const AREA: VoxelBox = VoxelBox { min: IVec3::new(0, -64, 0), max: IVec3::new(496, 64, 496) };

struct Terrain(HashMap<ColumnPos, SharedColumn>);

impl ReadVoxels for Terrain {
    fn section(&self, pos: SectionPos) -> Option<&Section> {
        Some(self.0.get(&pos.column())?.section(pos.0.y))
    }
}

fn generate(pipeline: &std::sync::Arc<Pipeline>) -> Terrain {
    let scheduler = Scheduler::new(pipeline.clone(), usize::MAX, Waker::noop().clone());
    scheduler.want(AREA.grown(1).columns().collect());
    let mut columns = HashMap::new();
    loop {
        match scheduler.work() {
            Progress::Finished(pos, column) => drop(columns.insert(pos, column)),
            Progress::Worked => {}
            Progress::Idle => return Terrain(columns),
            Progress::Failed(error) => panic!("{error}"),
        }
    }
}

/// Nanoseconds for each voxel, and quads.
fn strata(terrain: &Terrain, blocks: &BlockTable) -> (f64, usize) {
    let rows_of = |pos: SectionPos| -> [[BlockId; 16]; ROWS] {
        let section = terrain.section(pos).unwrap();
        std::array::from_fn(|row| std::array::from_fn(|y| section.get(Cell { row: row as u8, y: y as u8 })))
    };
    let raw: Vec<_> = AREA.sections().map(rows_of).collect();
    // The shell around the area is given, as the peer's padding is.
    let mut grid: Vec<_> =
        AREA.grown(1).sections().map(|pos| terrain.section(pos).unwrap().clone()).collect();
    let index = |pos: IVec3| (((pos.x + 1) * 33 + pos.z + 1) * 10 + pos.y + 5) as usize;
    let (duration, quads) = support::time(|| {
        AREA.sections().zip(&raw).for_each(|(pos, rows)| grid[index(pos.0)] = Section::from_rows(rows));
        let mesh = |pos: SectionPos| {
            mesh_section(&Neighbourhood::new(|offset| &grid[index(pos.0 + offset)]), &Light::DAYLIGHT, blocks)
        };
        AREA.sections().map(|pos| mesh(pos).quad_count()).sum()
    });
    (duration.as_nanos() as f64 / (4096 * raw.len()) as f64, quads)
}

/// The same, by each of the peer's ways.
fn peer(terrain: &Terrain) -> [(&'static str, (f64, usize)); 3] {
    let edge = PEER_EDGE as i32;
    let chunk_at = |index: VoxelPos| {
        let padded = VoxelBox::sized(VoxelPos(AREA.min + index.0 * edge), IVec3::splat(edge)).grown(1);
        let mut ids = vec![AIR; peer::Mesher::<PEER_EDGE>::CS_P3];
        for pos in padded.voxels() {
            let at = pos.0 - padded.min;
            ids[(at.z + 64 * (at.x + 64 * at.y)) as usize] = terrain.voxel(pos).unwrap();
        }
        ids
    };
    let chunks: Vec<_> =
        VoxelBox { min: IVec3::ZERO, max: IVec3::new(8, 2, 8) }.voxels().map(chunk_at).collect();
    let clear = BTreeSet::from([support::WATER, support::LEAVES]);
    let masks_of = |ids: &Vec<BlockId>| {
        (
            peer::compute_opaque_mask::<PEER_EDGE>(ids, &clear),
            peer::compute_transparent_mask::<PEER_EDGE>(ids, &clear),
        )
    };
    let masks: Vec<_> = chunks.iter().map(masks_of).collect();
    let measure = |mesh: &dyn Fn(&mut peer::Mesher<PEER_EDGE>, usize)| {
        let mut mesher = peer::Mesher::new();
        let mut quads_of = |chunk| {
            mesher.clear();
            mesh(&mut mesher, chunk);
            mesher.quads.iter().map(Vec::len).sum::<usize>()
        };
        let (duration, quads) = support::time(|| (0..chunks.len()).map(&mut quads_of).sum());
        (duration.as_nanos() as f64 / (PEER_EDGE.pow(3) * chunks.len()) as f64, quads)
    };
    let with_masks = |mesher: &mut peer::Mesher<PEER_EDGE>, chunk: usize| {
        let (opaque, transparent) = masks_of(&chunks[chunk]);
        mesher.fast_mesh(&chunks[chunk], &opaque, &transparent);
    };
    [
        ("mesh", measure(&|mesher, chunk| mesher.mesh(&chunks[chunk], &clear))),
        ("masks, fast_mesh", measure(&with_masks)),
        (
            "fast_mesh, masks not timed",
            measure(&|mesher, chunk| mesher.fast_mesh(&chunks[chunk], &masks[chunk].0, &masks[chunk].1)),
        ),
    ]
}

fn main() {
    for (name, pipeline) in support::worlds() {
        let terrain = generate(&pipeline);
        let (ours, quads) = strata(&terrain, pipeline.blocks());
        println!("{name}\n  {:<34}{ours:7.3} ns a voxel {quads:9} quads", "Strata, with occlusion");
        for (way, (theirs, quads)) in peer(&terrain) {
            println!(
                "  peer: {way:<28}{theirs:7.3} ns a voxel {quads:9} quads   Strata is {:.1}x as fast",
                theirs / ours
            );
        }
    }
}
