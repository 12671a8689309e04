//! The pass that plans each plot once, and stamps its pieces.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::task::{Poll, Waker, ready};

use fastrand::Rng;
use glam::{IVec2, IVec3};
use strata_voxel::{ColumnPos, EDGE, VoxelBox};

use super::imprint::IMPRINT_STEP;
use super::plot::wait_for;
use super::{Claims, Plan, Plot};
use crate::{Canvas, FarArea, FarSampler, OnceCache, Pass, PassError, Pipeline, mix};

pub const SPACINGS: RangeInclusive<i32> = 32..=16_384;
/// Coarser far samples show no structure: few would hit one, and each would need a plan of its own.
pub const MAX_FAR_STEP: i32 = 32;
const CACHE_BYTES: usize = 48 << 20;
const IMPRINT_CACHE_BYTES: usize = 8 << 20;

thread_local!(pub(super) static IS_PLANNING: Cell<bool> = const { Cell::new(false) });

/// Runs on many threads at once.
pub trait Planner: Send + Sync {
    /// May run more than once for a plot, and must give the same each time. An empty plan is no structure.
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanGrid {
    /// What searches call the structure. It also seeds the plots.
    pub name: String,
    /// The side of a plot, in voxels.
    pub spacing: i32,
    /// The room that is left between a plot's site and its edges.
    pub radius: i32,
    /// The share of plots that are planned at all.
    pub chance: f32,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlanGridError {
    #[error("spacing must be a multiple of 16 from {} to {}, not {}", SPACINGS.start(), SPACINGS.end(), .0)]
    Spacing(i32),
    #[error("radius must be 0 to {most}, which is less than half of the spacing, not {radius}")]
    Radius { radius: i32, most: i32 },
    #[error("chance must be 0 to 1, not {0}")]
    Chance(f32),
}

/// How closely a plan is looked at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    Near,
    /// The imprint of the real plan.
    Far,
    /// The imprint of a plan that was made from a rough survey, at a fraction of the cost.
    Rough,
}

impl View {
    fn at_step(step: i32) -> Self {
        match step {
            _ if step < 2 * IMPRINT_STEP => Self::Near,
            ..MAX_FAR_STEP => Self::Far,
            _ => Self::Rough,
        }
    }
}

type Planned = Result<Arc<Plan>, PassError>;

pub struct PlannedPass {
    pub(super) grid: PlanGrid,
    planner: Box<dyn Planner>,
    plans: OnceCache<IVec2, Planned>,
    /// Apart, so that the large plans do not push them out.
    imprints: OnceCache<(IVec2, View), Planned>,
    /// The passes before this one, and its own seed. Set when it joins a pipeline.
    joined: Option<(Arc<Pipeline>, u64)>,
}

impl PlannedPass {
    pub fn new(grid: PlanGrid, planner: impl Planner + 'static) -> Result<Self, PlanGridError> {
        let PlanGrid { spacing, radius, chance, .. } = grid;
        if !SPACINGS.contains(&spacing) || spacing % EDGE != 0 {
            Err(PlanGridError::Spacing(spacing))
        } else if !(0..spacing / 2).contains(&radius) {
            Err(PlanGridError::Radius { radius, most: spacing / 2 - 1 })
        } else if !(0.0..=1.0).contains(&chance) {
            Err(PlanGridError::Chance(chance))
        } else {
            let (plans, imprints) = (OnceCache::new(CACHE_BYTES), OnceCache::new(IMPRINT_CACHE_BYTES));
            Ok(Self { grid, planner: Box::new(planner), plans, imprints, joined: None })
        }
    }

    pub fn cached_bytes(&self) -> usize {
        self.plans.bytes() + self.imprints.bytes()
    }

    pub(super) fn key(&self, spot: [i32; 2]) -> IVec2 {
        IVec2::from(spot).div_euclid(IVec2::splat(self.grid.spacing))
    }

    /// `None` for a plot that is left empty.
    fn plot(&self, key: IVec2, view: View) -> Option<Plot> {
        let (PlanGrid { spacing, radius, chance, .. }, (earlier, seed)) = (&self.grid, self.joined.as_ref()?);
        let (mut rng, corner, world) =
            (Rng::with_seed(mix(*seed, key.into())), key * *spacing, earlier.area());
        let min = IVec3::new(corner.x, world.min.y, corner.y);
        let area = VoxelBox { min, max: (min + *spacing).with_y(world.max.y) };
        (rng.f32() < *chance && area.intersection(world) == area).then(|| Plot {
            area,
            seed: rng.u64(..),
            site: corner + IVec2::from([(); 2].map(|()| rng.i32(*radius..spacing - radius))),
            earlier: earlier.clone(),
            is_rough: view == View::Rough,
        })
    }

    pub(super) fn poll_plan(&self, key: IVec2, waker: &Waker) -> Poll<Planned> {
        self.poll_view(key, View::Near, waker)
    }

    fn poll_view(&self, key: IVec2, view: View, waker: &Waker) -> Poll<Planned> {
        let mut is_held_up = false;
        let make = || {
            let Poll::Ready(plan) = self.make(key, view, waker) else {
                is_held_up = true;
                return (Ok(Arc::default()), None);
            };
            let bytes = match &plan {
                Ok(plan) => Some(256 + plan.bytes()),
                Err(PassError::Fatal(_)) => Some(256),
                Err(_) => None,
            };
            (plan, bytes)
        };
        let planned = match view {
            View::Near => self.plans.get(key, Some(waker), make),
            _ => self.imprints.get((key, view), Some(waker), make),
        };
        if is_held_up { Poll::Pending } else { planned }
    }

    fn make(&self, key: IVec2, view: View, waker: &Waker) -> Poll<Planned> {
        let Some(plot) = self.plot(key, view) else { return Poll::Ready(Ok(Arc::default())) };
        let plan = if view == View::Far {
            ready!(self.poll_plan(key, waker))?
        } else {
            ready!(plot.poll(waker))?;
            Arc::new(self.plan(&plot)?)
        };
        Poll::Ready(if view == View::Near { Ok(plan) } else { plan.imprint(&plot) })
    }

    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        let was_planning = IS_PLANNING.replace(true);
        let plan = self.planner.plan(plot);
        IS_PLANNING.set(was_planning);
        let (plan, VoxelBox { min, max }) = (plan?, plot.area);
        let is_outside = |piece: &VoxelBox| {
            piece.min.x < min.x || piece.min.z < min.z || piece.max.x > max.x || piece.max.z > max.z
        };
        if let Some(piece) = plan.boxes().find(is_outside) {
            return Err(PassError::Fatal(format!(
                "a piece from {} to {} leaves its plot, which spans x = {} to {} and z = {} to {}. \
                 Keep within radius of the site, or raise radius",
                piece.min,
                piece.max - 1,
                min.x,
                max.x - 1,
                min.z,
                max.z - 1
            )));
        }
        Ok(plan)
    }

    fn key_of(&self, column: ColumnPos) -> IVec2 {
        self.key([column.x * EDGE, column.z * EDGE])
    }
}

impl Pass for PlannedPass {
    /// The seed does not depend on the pass's place, so that adding other passes moves no structure.
    fn join(&mut self, earlier: &Pipeline) {
        let namesakes = earlier.planned_passes().filter(|pass| pass.grid.name == self.grid.name).count();
        let salt = |seed, byte: u8| mix(seed, [byte.into(), namesakes as i32]);
        self.joined =
            Some((Arc::new(earlier.clone()), self.grid.name.bytes().chain([0]).fold(earlier.seed(), salt)));
    }

    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        self.poll_plan(self.key_of(column), waker).map_ok(drop)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let plan = wait_for(|waker| self.poll_plan(self.key_of(canvas.column()), waker))?;
        plan.pieces_in(canvas.main_area())
            .try_for_each(|(bounds, piece)| canvas.within(bounds, |canvas| piece.stamp(canvas)))
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }

    fn as_planned(&self) -> Option<&PlannedPass> {
        Some(self)
    }
}

impl FarSampler for PlannedPass {
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>> {
        if area.step > MAX_FAR_STEP {
            return Poll::Ready(Ok(()));
        }
        let plans = ready!(self.poll_plans(self.keys_of(area), View::at_step(area.step), waker))?;
        for sample in area.samples.iter_mut() {
            plans.iter().for_each(|plan| plan.sample_far(sample, area.blocks));
        }
        Poll::Ready(Ok(()))
    }
}

impl PlannedPass {
    fn keys_of(&self, area: &FarArea) -> Vec<IVec2> {
        let mut keys: Vec<_> = area.samples.iter().map(|sample| self.key(sample.spot)).collect();
        keys.dedup();
        keys.sort_unstable_by_key(IVec2::to_array);
        keys.dedup();
        keys
    }

    /// Those that are not empty.
    fn poll_plans(
        &self,
        keys: impl IntoIterator<Item = IVec2>,
        view: View,
        waker: &Waker,
    ) -> Poll<Result<Vec<Arc<Plan>>, PassError>> {
        let mut plans = Vec::new();
        for key in keys {
            plans.extend(
                Some(ready!(self.poll_view(key, view, waker))?).filter(|plan| !plan.bounds().is_empty()),
            );
        }
        Poll::Ready(Ok(plans))
    }
}

impl Pipeline {
    /// The structures of the plots that `area` touches.
    pub fn claims_in(&self, area: VoxelBox, waker: &Waker) -> Poll<Result<Claims, PassError>> {
        self.claims(View::Near, waker, |pass| {
            let [low, high] = [area.min, area.max - 1].map(|at| pass.key([at.x, at.z]));
            (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))).collect()
        })
    }

    /// The same for a pass's `generate`, once its prerequisites have asked.
    pub fn wait_for_claims_in(&self, area: VoxelBox) -> Result<Claims, PassError> {
        wait_for(|waker| self.claims_in(area, waker))
    }

    /// The structures that these samples show.
    pub fn far_claims(&self, area: &FarArea, waker: &Waker) -> Poll<Result<Claims, PassError>> {
        self.claims(View::at_step(area.step), waker, |pass| {
            if area.step > MAX_FAR_STEP { Vec::new() } else { pass.keys_of(area) }
        })
    }

    fn claims(
        &self,
        view: View,
        waker: &Waker,
        keys: impl Fn(&PlannedPass) -> Vec<IVec2>,
    ) -> Poll<Result<Claims, PassError>> {
        let mut claims = Claims::default();
        for pass in self.planned_passes() {
            claims.0.extend(ready!(pass.poll_plans(keys(pass), view, waker))?);
        }
        Poll::Ready(Ok(claims))
    }
}
