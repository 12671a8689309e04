//! A box that keeps its position in 32-bit floats, as a game's does.

use glam::{DVec3, IVec3, Vec3};
use strata_voxel::*;

const STONE: BlockId = 1;
const SIDE: i32 = 16;

fn blocks() -> BlockTable {
    let boxes = |name, boxes| BlockType { shape: BlockShape::Boxes(boxes), ..BlockType::new(name) };
    let slab = BlockBox::new([0.0; 3], [1.0, 0.5, 1.0]);
    BlockTable::new([
        BlockType::new("stone"),
        boxes("slab", vec![slab]),
        boxes("stairs", vec![slab, BlockBox::new([0.5, 0.5, 0.0], [1.0; 3])]),
        boxes("pane", vec![BlockBox::new([0.49, 0.0, 0.0], [0.51, 1.0, 1.0])]),
    ])
    .unwrap()
}

struct Mob {
    room: Buffer,
    blocks: BlockTable,
    size: DVec3,
    /// Of the room's low corner in the scene.
    corner: IVec3,
    position: Vec3,
}

impl Mob {
    /// In the middle of a closed room with walls of one voxel.
    fn new(size: DVec3, corner: IVec3) -> Self {
        let mut room = Buffer::new(IVec3::splat(SIDE)).unwrap();
        room.fill(&Shape::Box(room.editable_area()), STONE);
        room.fill(&Shape::Box(room.editable_area().grown(-1)), AIR);
        Self { room, blocks: blocks(), size, corner, position: corner.as_vec3() + 8.0 }
    }

    fn body(&self) -> Cuboid {
        Cuboid { min: DVec3::ZERO, max: self.size }
            .moved(self.position.as_dvec3() - self.size.with_y(0.0) / 2.0)
    }

    fn rounding(&self) -> DVec3 {
        (self.position.as_dvec3().abs() + self.size) * f64::from(2.0 * f32::EPSILON)
    }

    fn go(&mut self, motion: Vec3) -> Vec3 {
        let (voxels, blocks, bounds) = (&self.room, &self.blocks, self.room.editable_area());
        let sweep =
            Sweep { voxels, blocks, bounds, origin: -self.corner, mask: 1, rounding: self.rounding() };
        let moved = sweep.slide(self.body(), motion.as_dvec3(), 0.5).motion.as_vec3();
        self.position += moved;
        moved
    }

    /// Measured without the sweep.
    fn deepest_overlap(&self) -> f64 {
        let body = self.body().moved(-self.corner.as_dvec3());
        let parts = body.voxels().voxels().flat_map(|voxel| {
            let id = self.room.voxel(voxel).expect("it has left the room");
            self.blocks
                .boxes(id)
                .iter()
                .filter(move |_| id != AIR)
                .map(move |part| Cuboid::of_block(part, voxel.0))
        });
        parts.map(|part| body.depth_in(&part).min_element()).fold(0.0, f64::max)
    }
}

const SIZES: [DVec3; 4] =
    [DVec3::new(0.6, 1.8, 0.6), DVec3::ONE, DVec3::splat(0.1), DVec3::new(1.4, 0.9, 1.4)];
const CORNERS: [IVec3; 3] = [IVec3::splat(-8), IVec3::new(1000, 60, -1030), IVec3::new(-8000, -500, 4090)];

#[test]
fn random_motion_at_any_speed_never_enters_a_block() {
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        let mut mob = Mob::new(SIZES[seed % 4], CORNERS[seed % 3]);
        for _ in 0..400 {
            let voxel = VoxelPos([(); 3].map(|()| rng.i32(1..SIDE - 1)).into());
            if (voxel.0 - 8).abs().max_element() > 1 {
                mob.room.fill(&Shape::voxel(voxel), rng.u16(1..5));
            }
        }
        let (mut motion, mut travelled) = (Vec3::ZERO, 0.0);
        for frame in 0..4000 {
            if rng.u8(..12) == 0 {
                let speed = [0.0003, 0.01, 0.2, 3.0, 5000.0][rng.usize(..5)];
                motion = Vec3::from([(); 3].map(|()| rng.f32() - 0.5)) * speed;
            }
            travelled += mob.go(motion).length();
            let allowed = 2.0 * mob.rounding().max_element() + 2e-5;
            assert!(
                mob.deepest_overlap() <= allowed,
                "seed {seed}, frame {frame}: {}",
                mob.deepest_overlap()
            );
        }
        assert!(travelled > 50.0, "seed {seed} got stuck after {travelled}");
    }
}

#[test]
fn a_box_pressed_into_a_floor_and_a_wall_neither_catches_nor_creeps() {
    for (size, corner) in SIZES.into_iter().flat_map(|size| CORNERS.map(|corner| (size, corner))) {
        let mut mob = Mob::new(size, corner);
        mob.go(Vec3::new(20.3, -20.7, 0.0));
        for frame in 0..3000 {
            let along = if frame / 100 % 2 == 0 { 0.0517 } else { -0.0517 };
            assert_eq!(
                mob.go(Vec3::new(0.013, -0.007, along)),
                Vec3::Z * along,
                "{size} at {corner}, frame {frame}"
            );
        }
    }
}

#[test]
fn a_point_does_not_slip_between_blocks() {
    let mut mob = Mob::new(DVec3::ZERO, IVec3::ZERO);
    mob.go(Vec3::NEG_Y * 100.0);
    assert!((mob.position.y - 1.0).abs() < 1e-3);
}

#[test]
fn rounding_from_further_out_is_undone() {
    let mut mob = Mob::new(SIZES[0], IVec3::ZERO);
    mob.position.y = 0.998;
    assert_eq!(mob.go(Vec3::new(2.0, -0.1, 0.0)).x, 2.0);
    assert_eq!(mob.position.y, 1.0);
}
