//! Searches a terrain's planned structures.

use godot::prelude::*;
use strata_worldgen::plans::Plan;

use super::VoxelTerrain;
use crate::convert::{Position, vector3i};
use crate::errors::{Fallible, Report};
use crate::threads::is_main_thread;

#[godot_api(secondary)]
impl VoxelTerrain {
    /// Blocks while it plans, and generates no column. Empty if there is none.
    #[func(gd_self)]
    fn find_nearest_structure(
        mut this: Gd<Self>,
        name: GString,
        from: Position,
        #[opt(default = 2048)] max_distance: i64,
    ) -> VarDictionary {
        if is_main_thread() {
            this.bind_mut().apply_settings();
        }
        // Not bound while it plans, since scripts may use the terrain.
        let link = this.bind().link().clone();
        let find = || -> Fallible<_> {
            let (pipeline, from) = (link.current_world()?.pipeline(), from.voxel()?.0);
            let pipeline = pipeline.ok_or("the generator is not usable")?;
            Ok(pipeline.nearest_plan(&name.to_string(), [from.x, from.z], max_distance)?)
        };
        find()
            .report("VoxelTerrain.find_nearest_structure")
            .flatten()
            .map(|plan| described(&plan))
            .unwrap_or_default()
    }
}

fn described(plan: &Plan) -> VarDictionary {
    let mut landmarks = VarDictionary::new();
    for (kind, pos) in &plan.landmarks {
        let places = landmarks.get_or_insert(kind.as_str(), &Array::<Vector3i>::new().to_variant());
        places.to::<Array<Vector3i>>().push(vector3i(pos.0));
    }
    let corners = [("position", plan.position.0), ("min", plan.bounds().min), ("max", plan.bounds().max)];
    let entries = corners.into_iter().map(|(key, at)| (key, vector3i(at).to_variant()));
    entries
        .chain([("landmarks", landmarks.to_variant())])
        .map(|(key, value)| (key.to_variant(), value))
        .collect()
}
