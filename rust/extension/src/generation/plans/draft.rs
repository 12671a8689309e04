use std::sync::Arc;

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_voxel::{Turn, VoxelBox, VoxelPos, WORLD_LIMIT};
use strata_worldgen::plans::{Boxes, Piece, Plan, Plot};
use strata_worldgen::{FarSample, PassError};

use super::stamp::{Stamp, Stamps};
use crate::convert::{Position, vector3i};
use crate::errors::{Fallible, Report, in_range};
use crate::generation::native::block;
use crate::tool::Source;

/// Of pieces and landmarks together. Each column looks through the boxes of a plan that it touches.
const MAX_PARTS: usize = 1 << 16;

/// What `VoxelPassPlan._plan` looks at the land with, and lists a structure's pieces in. It works only during that call.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelPlan {
    draft: Mutex<Option<Draft>>,
    rng: Gd<RandomNumberGenerator>,
}

struct Draft {
    plot: Plot,
    site: VoxelPos,
    plan: Plan,
    stamps: Arc<Stamps>,
    error: Option<PassError>,
}

#[godot_api]
impl VoxelPlan {
    /// A random place on the ground, at least `radius` from the plot's edges.
    #[func]
    fn get_site(&self) -> Vector3i {
        self.with("get_site", |draft| Ok(vector3i(draft.site.0)))
    }

    #[func]
    fn get_plot_min(&self) -> Vector3i {
        self.with("get_plot_min", |draft| Ok(vector3i(draft.plot.area.min)))
    }

    /// Excluded.
    #[func]
    fn get_plot_max(&self) -> Vector3i {
        self.with("get_plot_max", |draft| Ok(vector3i(draft.plot.area.max)))
    }

    #[func]
    fn get_rng(&self) -> Gd<RandomNumberGenerator> {
        self.rng.clone()
    }

    /// The y just above the ground, and that just above the water on it.
    #[func]
    fn get_surface(&self, x: i64, z: i64) -> Vector2i {
        self.with("get_surface", |draft| {
            draft.sample(x, z).map(|sample| Vector2i::new(sample.surface.ground, sample.surface.water))
        })
    }

    #[func]
    fn get_ground_block(&self, x: i64, z: i64) -> i32 {
        self.with("get_ground_block", |draft| Ok(draft.sample(x, z)?.ground_block.into()))
    }

    #[func]
    fn get_block_id(&self, name: GString) -> i32 {
        self.with("get_block_id", |draft| Ok(draft.plot.blocks().id(&name.to_string(), &[])?.into()))
    }

    /// Whether an earlier pass has planned something in this part of the plot.
    #[func]
    fn is_claimed(&self, begin: Position, end: Position) -> bool {
        self.with("is_claimed", |draft| Ok(draft.plot.claims()?.cover(spanning(&begin, &end)?)))
    }

    /// Both corners are included. `block` is an id or a name.
    #[func]
    fn add_box(&self, begin: Position, end: Position, block: Variant) {
        self.with("add_box", |draft| {
            let fill = (spanning(&begin, &end)?, self::block(draft.plot.blocks(), "block", &block)?);
            draft.add(Boxes { fills: vec![fill], is_unseen_from_afar: false })
        })
    }

    /// As `VoxelTool.paste_rotated` would write a `VoxelStructure` or a `VoxelBuffer`.
    #[func]
    fn add_structure(
        &self,
        pos: Position,
        source: Option<Gd<RefCounted>>,
        #[opt(default = 0)] turns: i64,
        #[opt(default = -1)] skipped_id: i64,
    ) {
        self.with("add_structure", |draft| {
            let (skipped, turn) = (skipped_id.try_into().ok(), Turn::new(turns, false));
            draft.add(Source::of(source, skipped)?.into_piece(
                inside(&pos)?,
                turn,
                skipped,
                draft.plot.blocks(),
            )?)
        })
    }

    /// `callback` takes a `VoxelTool`. It runs on a worker for each column that the box touches.
    #[func]
    fn add_stamp(&self, begin: Position, end: Position, callback: Callable) {
        self.with("add_stamp", |draft| {
            if !callback.is_valid() || callback.get_argument_count() < 1 {
                return Err("the callback must take a VoxelTool".into());
            }
            draft.add(Stamp { bounds: spanning(&begin, &end)?, callback, shared: draft.stamps.clone() })
        })
    }

    #[func]
    fn add_landmark(&self, kind: GString, pos: Position) {
        self.with("add_landmark", |draft| {
            draft.plan.landmarks.push((kind.to_string(), inside(&pos)?));
            draft.check_size()
        })
    }

    /// Where a search for the structure leads. At first it is the site.
    #[func]
    fn set_position(&self, pos: Position) {
        self.with("set_position", |draft| {
            let (pos, area) = (inside(&pos)?, draft.plot.area);
            draft.plan.position = pos;
            let is_in_plot = area.contains(VoxelPos(pos.0.with_y(area.min.y)));
            is_in_plot.then_some(()).ok_or_else(|| format!("{} lies outside of the plot", pos.0).into())
        })
    }
}

impl VoxelPlan {
    /// Returns what `call` has planned, or its first mistake.
    pub fn lend(
        plot: &Plot,
        stamps: &Arc<Stamps>,
        call: impl FnOnce(&Gd<Self>) -> Result<(), PassError>,
    ) -> Result<Plan, PassError> {
        let ground = plot.survey(&[plot.site.into()])?[0].surface.ground;
        let (site, mut rng) =
            (VoxelPos::new(plot.site.x, ground, plot.site.y), RandomNumberGenerator::new_gd());
        rng.set_seed(plot.seed);
        let draft =
            Draft { plot: plot.clone(), site, plan: Plan::at(site), stamps: stamps.clone(), error: None };
        let lent = Gd::from_object(Self { draft: Mutex::new(Some(draft)), rng });
        let result = call(&lent);
        let draft = lent.bind().draft.lock().take().expect("only this takes it");
        draft.error.map_or(result, Err).map(|()| draft.plan)
    }

    /// A mistake would repeat in every plot, so it stops generation instead of being printed each time.
    fn with<T: Default>(&self, member: &str, act: impl FnOnce(&mut Draft) -> Fallible<T>) -> T {
        let (member, mut draft) = (|| format!("VoxelPlan.{member}"), self.draft.lock());
        let Some(draft) = &mut *draft else {
            let late = Err("this plan was kept past its call of _plan, and works only during that call");
            return late.report(&member()).unwrap_or_default();
        };
        act(draft).unwrap_or_else(|error| {
            let error = error
                .downcast()
                .map_or_else(|other| PassError::Fatal(format!("{}: {other}", member())), |own| *own);
            draft.error.get_or_insert(error);
            T::default()
        })
    }
}

impl Draft {
    fn sample(&self, x: i64, z: i64) -> Fallible<FarSample> {
        let limit = i64::from(WORLD_LIMIT);
        let spot = [in_range("x", x, -limit, limit)? as i32, in_range("z", z, -limit, limit)? as i32];
        Ok(self.plot.survey(&[spot])?[0])
    }

    fn add(&mut self, piece: impl Piece + 'static) -> Fallible<()> {
        self.check_size().map(|()| self.plan.add(piece))
    }

    fn check_size(&self) -> Fallible<()> {
        let has_room = self.plan.boxes().len() + self.plan.landmarks.len() < MAX_PARTS;
        has_room
            .then_some(())
            .ok_or_else(|| format!("a plan has at most {MAX_PARTS} pieces and landmarks").into())
    }
}

fn inside(pos: &Position) -> Fallible<VoxelPos> {
    let pos = pos.voxel()?;
    VoxelBox::WORLD.contains(pos).then_some(pos).ok_or_else(|| format!("{} lies past 2^30", pos.0).into())
}

fn spanning(begin: &Position, end: &Position) -> Fallible<VoxelBox> {
    Ok(VoxelBox::spanning(inside(begin)?, inside(end)?))
}
