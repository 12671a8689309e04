//! Villages and dungeons, on really generated voxels.

mod support;

use std::collections::HashSet;
use std::sync::Arc;
use std::task::{Poll, Waker};

use glam::IVec3;
use strata_landscape::audit::{audit, columns_of_home};
use strata_landscape::passes::{IslandSettings, Islands};
use strata_landscape::{DungeonSettings, VillageSettings};
use strata_voxel::*;
use strata_worldgen::Pipeline;
use strata_worldgen::plans::{Plan, PlanGrid};

struct Site {
    patch: support::Patch,
    blocks: Arc<BlockTable>,
}

impl Site {
    fn around(pipeline: &Arc<Pipeline>, plan: &Plan) -> Self {
        let (middle, size) =
            ((plan.bounds().min + plan.bounds().max) / 2, plan.bounds().max - plan.bounds().min);
        let patch = support::Patch::of(pipeline, VoxelPos(middle).column(), size.x.max(size.z) / 32 + 1);
        Self { patch, blocks: pipeline.blocks().clone() }
    }

    fn id(&self, at: IVec3) -> BlockId {
        if self.patch.area.contains(VoxelPos(at)) { self.patch.get(VoxelPos(at)) } else { AIR }
    }

    fn name(&self, at: IVec3) -> &str {
        &self.blocks.type_of(self.id(at)).name
    }

    fn is_open(&self, at: IVec3) -> bool {
        ["air", "torch"].contains(&self.name(at)) || self.blocks.type_of(self.id(at)).priority == -2
    }

    /// In half voxels: where one steps onto the block going `way`, and where one leaves it.
    fn treads(&self, at: IVec3, way: IVec3) -> Option<[i32; 2]> {
        let (name, orientation) = (self.name(at), self.blocks.orientation(self.id(at)));
        let uphill = orientation.turn(glam::Vec3::NEG_Z).as_ivec3();
        let halves = match () {
            _ if self.is_open(at)
                || name == "water"
                || !(1..=2).all(|up| self.is_open(at + IVec3::Y * up)) =>
            {
                return None;
            }
            _ if name.ends_with("_slab") && !orientation.is_upside_down => [1, 1],
            _ if name.ends_with("_stairs") && uphill == way => [1, 2],
            _ if name.ends_with("_stairs") && uphill == -way => [2, 1],
            _ => [2, 2],
        };
        Some(halves.map(|halves| 2 * at.y + halves))
    }

    /// The voxels that one can stand in, and walk back from, without ever jumping.
    fn walk_from(&self, start: VoxelPos) -> HashSet<IVec3> {
        let (mut reached, mut open) = (HashSet::from([start.0]), vec![start.0]);
        while let Some(feet) = open.pop() {
            for way in [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z] {
                let Some([_, leaving]) = self.treads(feet - IVec3::Y, way) else { continue };
                for next in (-1..=1).map(|up| feet + way + IVec3::Y * up) {
                    let is_step = self
                        .treads(next - IVec3::Y, way)
                        .is_some_and(|[onto, _]| (onto - leaving).abs() <= 1);
                    let has_headroom =
                        [feet, next].iter().all(|at| self.is_open(at.with_y(feet.y.max(next.y) + 1)));
                    if is_step && has_headroom && reached.insert(next) {
                        open.push(next);
                    }
                }
            }
        }
        reached
    }

    /// Every landmark but a well can be walked to, or up to.
    fn check_ways(&self, plan: &Plan) {
        let reached = self.walk_from(plan.position);
        for (kind, VoxelPos(at)) in plan.landmarks.iter().filter(|(kind, _)| kind != "well") {
            let is_beside = [IVec3::X, IVec3::Z]
                .iter()
                .any(|&way| reached.contains(&(at + way)) || reached.contains(&(at - way)));
            let is_there =
                if kind == "chest" { is_beside && self.name(*at) == "chest" } else { reached.contains(at) };
            assert!(is_there, "no way from {} to the {kind} at {at}", plan.position.0);
        }
    }
}

fn count(plan: &Plan, kind: &str) -> usize {
    plan.landmarks.iter().filter(|(own, _)| own == kind).count()
}

/// Some of each seed's structures.
fn for_each_plan(name: &str, check: impl Fn(&Arc<Pipeline>, &Plan)) {
    for seed in 0..3 {
        let pipeline = support::world(seed, &support::land(seed, 4096), Vec::new());
        let mut seen = HashSet::new();
        for from in [[0, 0], [900, 0], [-500, 800], [-500, -800]] {
            let plan = pipeline.nearest_plan(name, from, 2000).unwrap().unwrap();
            if seen.insert(plan.position) {
                check(&pipeline, &plan);
            }
        }
    }
}

#[test]
fn every_house_stands_on_the_ground_and_can_be_walked_into() {
    for_each_plan("village", |pipeline, plan| {
        let site = Site::around(pipeline, plan);
        assert!(count(plan, "door") >= 5 && count(plan, "well") == 1);
        site.check_ways(plan);
        for (_, VoxelPos(door)) in plan.landmarks.iter().filter(|(kind, _)| kind == "door") {
            let footing = VoxelBox { min: door - IVec3::new(1, 4, 1), max: door + IVec3::new(2, 0, 2) };
            assert!(footing.voxels().all(|pos| site.blocks.is_opaque(site.id(pos.0))), "hollow under {door}");
        }
    });
}

#[test]
fn a_bridge_can_be_crossed_and_leaves_the_river_as_it_was() {
    let land = support::default_land(0);
    let pipeline = support::world(0, &land, Vec::new());
    let plan = pipeline.nearest_plan("village", [-96, -139], 100).unwrap().unwrap();
    let site = Site::around(&pipeline, &plan);
    let reached = site.walk_from(plan.position);
    assert!(count(&plan, "bridge") >= 1);
    for (_, VoxelPos(middle)) in plan.landmarks.iter().filter(|(kind, _)| kind == "bridge") {
        let is_ashore = |way: IVec3| {
            let is_on_the_way =
                |at: &&IVec3| (0..24).any(|step| at.with_y(0) == middle.with_y(0) + way * step);
            reached.iter().filter(is_on_the_way).any(|at| site.blocks.is_ground(site.id(at - IVec3::Y)))
        };
        assert!(reached.contains(middle) && site.name(middle - IVec3::Y) == "planks_slab");
        assert!([IVec3::X, IVec3::Z].into_iter().any(|way| is_ashore(way) && is_ashore(-way)));
        let around = VoxelBox::sized(VoxelPos(middle - IVec3::new(8, 0, 8)), IVec3::new(16, 1, 16));
        let mut wet = 0;
        for VoxelPos(at) in around.voxels() {
            let spot = land.spot([at.x, at.z]);
            assert!((spot.ground..spot.water).all(|y| site.name(at.with_y(y)) == "water"));
            wet += usize::from(spot.is_wet());
        }
        assert!(wet > 20);
    }
}

#[test]
fn a_village_builds_no_pillar_up_to_a_floating_island() {
    let (land, blocks) = (support::default_land(0), support::blocks());
    let mut passes = support::default_passes(0, &land);
    passes.insert(2, Box::new(Islands::new(0, &blocks, &IslandSettings::default()).unwrap()));
    let pipeline = support::pipeline(0, passes);
    let plan = pipeline.nearest_plan("village", [96, -91], 100).unwrap().unwrap();
    assert!(plan.bounds().max.y < plan.position.0.y + 40, "{:?}", plan.bounds());
}

#[test]
fn no_tree_grows_into_a_village_and_far_samples_show_it() {
    let land = support::land(1, 4096);
    let mut passes = support::default_passes(1, &land);
    passes.pop();
    let (bare, wooded) = (support::pipeline(1, passes), support::world(1, &land, Vec::new()));
    let plan = wooded.nearest_plan("village", [0, 0], 2000).unwrap().unwrap();
    let (before, after) = (Site::around(&bare, &plan), Site::around(&wooded, &plan));
    let is_new_tree = |pos: &VoxelPos| before.id(pos.0) != after.id(pos.0) && !after.is_open(pos.0);
    assert!(plan.boxes().skip(1).flat_map(VoxelBox::voxels).all(|pos| !is_new_tree(&pos)));

    let VoxelBox { min, max } = plan.bounds();
    let spots: Vec<_> = (min.x..max.x).flat_map(|x| (min.z..max.z).map(move |z| [x, z])).collect();
    let Poll::Ready(Ok(samples)) = wooded.sample_far(&spots, 4, Waker::noop()) else { panic!() };
    let (mut roads, mut roofs) = (0, 0);
    for sample in samples {
        let (at, name) =
            (|y| IVec3::new(sample.spot[0], y, sample.spot[1]), |id| &wooded.blocks().type_of(id).name);
        if let Some((block, top)) = sample.cover.filter(|&(block, _)| name(block).ends_with("_stairs")) {
            assert_eq!(after.id(at(top - 1)), block);
            roofs += 1;
        } else if name(sample.ground_block) == "path" {
            assert_eq!(after.name(at(sample.surface.ground - 1)), "path");
            assert!((0..20).all(|up| !is_new_tree(&VoxelPos(at(sample.surface.ground + up)))));
            roads += 1;
        }
    }
    assert!(roads > 200 && roofs > 500, "{roads} of road, {roofs} of roof");
}

#[test]
fn every_room_of_a_dungeon_can_be_walked_to_from_the_surface() {
    for_each_plan("dungeon", |pipeline, plan| {
        let site = Site::around(pipeline, plan);
        assert!(count(plan, "room") >= 8 && count(plan, "chest") >= 1);
        assert!((1..60).all(|up| !site.blocks.is_ground(site.id(plan.position.0 + IVec3::new(0, up, 1)))));
        site.check_ways(plan);
    });
}

#[test]
fn a_land_full_of_them_keeps_its_water() {
    let (land, blocks) = (support::land(5, 2048), support::blocks());
    let crowded = |name: &str, spacing, radius| PlanGrid { name: name.into(), spacing, radius, chance: 1.0 };
    let villages = VillageSettings { grid: crowded("hamlet", 192, 64), ..VillageSettings::default() };
    let dungeons = DungeonSettings { grid: crowded("crypt", 112, 52), ..DungeonSettings::default() };
    let passes = [villages.pass(&blocks), dungeons.pass(&blocks)].map(|pass| Box::new(pass.unwrap()) as _);
    let (pipeline, mut columns) = (support::world(5, &land, passes.into()), columns_of_home(&land, 64));
    let hamlet = pipeline.nearest_plan("hamlet", [0, 0], 1000).unwrap().unwrap();
    columns.extend(hamlet.bounds().columns());
    columns.sort_unstable();
    columns.dedup();
    let findings = audit(&pipeline, &columns, land.sea_level(), 2).unwrap();
    assert!(findings.is_clean(), "{findings}");
}
