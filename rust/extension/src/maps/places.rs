//! Between places and voxels, and what the map says of them.

use std::task::Poll;

use godot::prelude::*;
use strata_maps::{Feature, StyleSettings, grid};
use strata_worldgen::{PassError, call_waker};

use super::VoxelPassMap;
use crate::convert::Position;
use crate::errors::{Fallible, Report, in_range};
use crate::generation::ScriptErrorWatch;

/// All four schemas are made from it, and many folders and templates do not say so.
const OPENSTREETMAP: &str = "© OpenStreetMap contributors";

#[godot_api(secondary)]
impl VoxelPassMap {
    /// The x and z of the voxel that holds a place.
    #[func]
    fn geo_to_voxel(latitude: f64, longitude: f64) -> Vector2i {
        let spot = check_place(latitude, longitude).map(|()| grid::geo_to_voxel(latitude, longitude));
        Vector2i::from_array(spot.report("VoxelPassMap.geo_to_voxel").unwrap_or_default())
    }

    /// The latitude and longitude of a voxel's middle. A `Vector2` would round them by more than a voxel.
    #[func]
    fn voxel_to_geo(pos: Variant) -> PackedFloat64Array {
        spot_of(&pos).map(grid::voxel_to_geo).report("VoxelPassMap.voxel_to_geo").unwrap_or_default().into()
    }

    /// The side of a voxel in metres.
    #[func]
    fn get_voxel_size(latitude: f64) -> f64 {
        let size = check_place(latitude, 0.0).map(|()| grid::voxel_size(latitude));
        size.report("VoxelPassMap.get_voxel_size").unwrap_or(1.0)
    }

    /// The voxel at sea level at `latitude` and `longitude`.
    #[func]
    pub fn get_start(&self) -> Vector3i {
        let [x, z] = grid::geo_to_voxel(self.latitude, self.longitude);
        Vector3i::new(x, 0, z)
    }

    /// The topmost feature at an x and z. Empty if there is none, or its tile has not come yet.
    #[func]
    fn get_feature(&self, pos: Variant) -> VarDictionary {
        let feature = self.feature_at(&pos).report("VoxelPassMap.get_feature").flatten();
        feature.map_or_default(|Feature { kind, class, name, height }| {
            vdict! { "kind" => kind, "class" => class, "name" => name, "height" => height.unwrap_or(0.0) }
        })
    }

    /// The credit that a game must show, as plain text. A server's part is known once it has answered.
    #[func]
    fn get_attribution(&self) -> GString {
        let mut credits = self.atlas().map(|atlas| atlas.attributions()).unwrap_or_default();
        if !credits.iter().any(|credit| credit.contains("OpenStreetMap")) {
            credits.insert(0, OPENSTREETMAP.into());
        }
        credits.retain(|credit| !credit.is_empty());
        credits.dedup();
        GString::from(&credits.join(" · "))
    }
}

impl VoxelPassMap {
    /// Where a terrain should lie, unless no place was given.
    pub fn chosen_start(&self) -> Option<Vector3i> {
        ([self.latitude, self.longitude] != [0.0; 2]).then(|| self.get_start())
    }

    fn feature_at(&self, pos: &Variant) -> Fallible<Option<Feature>> {
        let style = self.style.as_ref().map_or_else(StyleSettings::default, |style| style.bind().measures());
        // What a pass writes must not depend on when a tile came.
        ScriptErrorWatch::fail_call(
            match self.atlas()?.poll_feature_at(spot_of(pos)?, &style, &call_waker()) {
                Poll::Ready(Ok(feature)) => return Ok(feature),
                Poll::Ready(Err(error)) => error,
                Poll::Pending => PassError::Late,
            },
        );
        Ok(None)
    }
}

pub(super) fn check_place(latitude: f64, longitude: f64) -> Fallible<()> {
    in_range("a latitude", latitude, -90.0, 90.0)?;
    longitude.is_finite().then_some(()).ok_or_else(|| format!("a longitude cannot be {longitude}").into())
}

fn spot_of(pos: &Variant) -> Fallible<[i32; 2]> {
    if let Ok(spot) = pos.try_to::<Vector2i>() {
        return Ok(spot.to_array());
    }
    let voxel = Position::of(pos).voxel();
    let voxel =
        voxel.map_err(|_| format!("a position is a Vector2i, a Vector3i or a finite Vector3, not {pos}"))?;
    Ok([voxel.0.x, voxel.0.z])
}
