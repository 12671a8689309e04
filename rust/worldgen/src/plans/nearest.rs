//! Finds the nearest structure from the plans alone.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use strata_voxel::WORLD_LIMIT;

use super::pass::IS_PLANNING;
use super::plot::wait_for;
use super::{Plan, PlannedPass};
use crate::{PassError, Pipeline};

/// On each side of the start.
pub const MAX_SEARCHED_PLOTS: i32 = 128;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SearchError {
    #[error("no pass plans structures named '{name}'; the generator has {known:?}")]
    UnknownName { name: String, known: Vec<String> },
    #[error(
        "max_distance must be 0 to {most}, which is {MAX_SEARCHED_PLOTS} times the spacing, not {distance}"
    )]
    Distance { distance: i64, most: i32 },
    #[error("a plan cannot search for other plans")]
    WhilePlanning,
    #[error(transparent)]
    Pass(#[from] PassError),
}

impl Pipeline {
    /// By the horizontal distance to a plan's position. It plans on the calling thread.
    pub fn nearest_plan(
        &self,
        name: &str,
        from: [i32; 2],
        distance: i64,
    ) -> Result<Option<Arc<Plan>>, SearchError> {
        let passes = || self.planned_passes().filter(|pass| pass.grid.name == name);
        let Some(most) = passes().map(|pass| pass.grid.spacing * MAX_SEARCHED_PLOTS).min() else {
            let known = self.planned_passes().map(|pass| pass.grid.name.clone()).collect();
            return Err(SearchError::UnknownName { name: name.into(), known });
        };
        if !(0..=most.into()).contains(&distance) {
            return Err(SearchError::Distance { distance, most });
        } else if IS_PLANNING.get() {
            return Err(SearchError::WhilePlanning);
        }
        let mut search = Search {
            from: from.map(|at| at.clamp(-WORLD_LIMIT, WORLD_LIMIT)),
            reach: distance as f64,
            best: None,
        };
        passes().try_for_each(|pass| search.through(pass))?;
        Ok(search.best)
    }
}

struct Search {
    from: [i32; 2],
    /// Shrinks to the distance of the best.
    reach: f64,
    best: Option<Arc<Plan>>,
}

impl Search {
    fn through(&mut self, pass: &PlannedPass) -> Result<(), PassError> {
        let (from, spacing) = (IVec2::from(self.from).as_dvec2(), f64::from(pass.grid.spacing));
        let rings = (self.reach / spacing) as i32 + 1;
        let keys = (-rings..=rings).flat_map(|x| (-rings..=rings).map(move |z| IVec2::new(x, z)));
        let with_distance = |offset| {
            let key: IVec2 = pass.key(self.from) + offset;
            let corner = key.as_dvec2() * spacing;
            (from.distance(from.clamp(corner, corner + spacing)), key)
        };
        let mut plots: Vec<_> = keys.map(with_distance).collect();
        plots.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (least, key) in plots {
            if least > self.reach {
                break;
            }
            let plan = wait_for(|waker| pass.poll_plan(key, waker))?;
            let distance = from.distance(DVec2::new(plan.position.0.x.into(), plan.position.0.z.into()));
            if distance <= self.reach && !plan.bounds().is_empty() {
                (self.reach, self.best) = (distance, Some(plan));
            }
        }
        Ok(())
    }
}
