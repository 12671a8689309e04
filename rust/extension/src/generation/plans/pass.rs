use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use godot::classes::Os;
use godot::prelude::*;
use strata_voxel::{Turn, VoxelPos};
use strata_worldgen::plans::{Plan, PlannedPass, Planner, Plot};
use strata_worldgen::{Pass, PassError};

use super::draft::VoxelPlan;
use super::settings::grid;
use super::stamp::Stamps;
use crate::errors::Fallible;
use crate::generation::ScriptErrorWatch;
use crate::generation::first_call::FirstCall;
use crate::generation::native::{Context, NativePass};
use crate::resources::changing_setters;
use crate::structures::VoxelStructure;
use crate::threads::AnyThread;
use crate::tool::{PassShared, Source};

const METHOD: &str = "_plan";
/// Debug builds make the first plans twice, to see whether a script answers the same.
const PLANS_REPEATED: u32 = 4;

/// Plans at most one structure in each square of a grid, and stamps it column by column.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassPlan {
    /// For `VoxelTerrain.find_nearest_structure`.
    #[export]
    #[var(set)]
    #[init(val = "structure".into())]
    structure_name: GString,
    /// The side of a plot.
    #[export(range = (32.0, 16384.0, 16.0))]
    #[var(set)]
    #[init(val = 512)]
    spacing: i64,
    /// The room between the site and the plot's edges.
    #[export(range = (0.0, 1024.0, or_greater))]
    #[var(set)]
    #[init(val = 128)]
    radius: i64,
    /// The share of plots that are planned.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = 1.0)]
    chance: f32,
    /// Without a script, this stands on each dry site, turned at random.
    #[export]
    #[var(set)]
    structure: Option<Gd<VoxelStructure>>,
    base: Base<Resource>,
}

changing_setters!(VoxelPassPlan {
    set_structure_name(structure_name: GString);
    set_spacing(spacing: i64);
    set_radius(radius: i64);
    set_chance(chance: f32);
} watched {
    set_structure(structure: VoxelStructure);
});

#[godot_api(secondary)]
impl VoxelPassPlan {
    /// Called on worker threads, once for each plot.
    #[func(virtual, gd_self)]
    fn plan(_this: Gd<Self>, _plan: Gd<VoxelPlan>) {}
}

#[godot_dyn]
impl NativePass for VoxelPassPlan {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let (grid, blocks) =
            (grid(&self.structure_name, self.spacing, self.radius, self.chance), &context.ground.blocks);
        if self.base().has_method(METHOD) {
            let tools = Arc::new(PassShared::new(blocks.clone()));
            let planner = Scripted {
                pass: AnyThread(self.to_gd().upcast()),
                name: grid.name.clone(),
                stamps: Arc::new(Stamps { tools, first_call: FirstCall::default() }),
                first_call: FirstCall::default(),
                checks_purity: Os::singleton().is_debug_build().into(),
                plans: AtomicU32::new(0),
            };
            return Ok(Box::new(PlannedPass::new(grid, planner)?));
        }
        let structure =
            self.structure.clone().ok_or("it needs a structure, or a script that defines _plan")?;
        let source = Source::of(Some(structure.upcast()), None)?;
        let reach = source.clone().into_piece(VoxelPos::default(), Turn::NONE, None, blocks)?.paste.landing();
        let reach =
            [reach.min.x, reach.min.z, reach.max.x - 1, reach.max.z - 1].map(i32::abs).into_iter().max();
        if let Some(reach) = reach.filter(|&reach| reach > grid.radius) {
            return Err(format!(
                "the structure reaches {reach} voxels from its anchor, but radius is {}",
                grid.radius
            )
            .into());
        }
        Ok(Box::new(PlannedPass::new(grid, Sited(source))?))
    }
}

struct Sited(Source);

impl Planner for Sited {
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        let surface = plot.survey(&[plot.site.into()])?[0].surface;
        let mut plan = Plan::at(VoxelPos::new(plot.site.x, surface.ground, plot.site.y));
        let piece =
            self.0.clone().into_piece(plan.position, Turn::new(plot.seed as i64, false), None, plot.blocks());
        let piece = piece.map_err(|error| PassError::Fatal(error.to_string()))?;
        if surface.water == surface.ground && !plot.claims()?.cover(piece.paste.landing()) {
            plan.add(piece);
        }
        Ok(plan)
    }
}

struct Scripted {
    pass: AnyThread<Resource>,
    name: String,
    stamps: Arc<Stamps>,
    first_call: FirstCall,
    checks_purity: AtomicBool,
    plans: AtomicU32,
}

impl Scripted {
    fn call(&self, plot: &Plot) -> Result<Plan, PassError> {
        VoxelPlan::lend(plot, &self.stamps, |plan| {
            match ScriptErrorWatch::during(|| self.pass.0.clone().try_call(METHOD, &[plan.to_variant()])) {
                (_, Some(failure)) => Err(failure),
                (Err(_), _) => {
                    Err(PassError::Fatal(format!("its script must define {METHOD}(plan: VoxelPlan)")))
                }
                (Ok(_), None) => Ok(()),
            }
        })
    }
}

impl Planner for Scripted {
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        let plan = self.first_call.guard(|| self.call(plot))?;
        let is_checked =
            self.checks_purity.load(Relaxed) && self.plans.fetch_add(1, Relaxed) < PLANS_REPEATED;
        if is_checked && !self.call(plot)?.boxes().eq(plan.boxes()) && self.checks_purity.swap(false, Relaxed)
        {
            godot_warn!(
                "VoxelPassPlan: '{}' got different pieces when it was planned twice for one plot. \
                 Take randomness from plan.get_rng(), and keep no state between calls.",
                self.name
            );
        }
        Ok(plan)
    }
}
