//! The map's settings, and how they become a pass.

use std::sync::Arc;

use godot::prelude::*;
use parking_lot::Mutex;
use strata_maps::{Atlas, MapPass, StyleSettings};
use strata_worldgen::Pass;

use super::places::check_place;
use super::sources::open_source;
use super::style::VoxelMapStyle;
use crate::errors::{Fallible, Report};
use crate::generation::{Context, NativePass};
use crate::resources::changing_setters;

/// Both sources, and whether contours count.
type Sources = (String, String, bool);

/// The Earth, from vector tiles of OpenStreetMap.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassMap {
    /// A z/x/y folder, a PMTiles, MBTiles or TileJSON file, or a URL.
    #[export]
    #[var(set)]
    tile_source: GString,
    /// The same, with Terrain-RGB or Terrarium tiles. May be empty.
    #[export]
    #[var(set)]
    elevation_source: GString,
    /// Without an elevation source, takes heights from the tiles' contour lines, if they have any.
    #[export]
    #[var(set)]
    #[init(val = true)]
    use_contours: bool,
    /// Unset: the default style.
    #[export]
    #[var(set)]
    pub(super) style: Option<Gd<VoxelMapStyle>>,
    /// Where to start. It changes no voxel.
    #[export(range = (-85.05, 85.05, 0.000001))]
    #[var(set)]
    pub(super) latitude: f64,
    #[export(range = (-180.0, 180.0, 0.000001))]
    #[var(set)]
    pub(super) longitude: f64,
    /// Kept while its sources stay, so that terrains and scripts fetch and decode each tile once.
    atlas: Mutex<Option<(Sources, Arc<Atlas>)>>,
    /// Why the place could not be read when that was last tried.
    pub(super) error: Mutex<String>,
    base: Base<Resource>,
}

changing_setters!(VoxelPassMap {
    set_tile_source(tile_source: GString);
    set_elevation_source(elevation_source: GString);
    set_use_contours(use_contours: bool);
} watched {
    set_style(style: VoxelMapStyle);
} also {
    /// Ends a `wait`.
    #[signal]
    fn finished(is_ready: bool);

    #[func]
    fn set_latitude(&mut self, latitude: f64) {
        if check_place(latitude, 0.0).report("VoxelPassMap.latitude").is_some() {
            self.latitude = latitude;
        }
    }

    #[func]
    fn set_longitude(&mut self, longitude: f64) {
        if check_place(0.0, longitude).report("VoxelPassMap.longitude").is_some() {
            self.longitude = longitude;
        }
    }
});

impl VoxelPassMap {
    pub(super) fn atlas(&self) -> Fallible<Arc<Atlas>> {
        let sources = (self.tile_source.to_string(), self.elevation_source.to_string(), self.use_contours);
        let mut kept = self.atlas.lock();
        if let Some((_, atlas)) = kept.as_ref().filter(|(opened, _)| *opened == sources) {
            return Ok(atlas.clone());
        }
        let open = |property, location| open_source(location).map_err(|error| format!("{property}: {error}"));
        let (shapes, elevation) = (open("tile_source", &sources.0)?, &sources.1);
        let elevation = (!elevation.trim().is_empty()).then(|| open("elevation_source", elevation));
        let atlas = Arc::new(Atlas::new(shapes, elevation.transpose()?, self.use_contours));
        Ok(kept.insert((sources, atlas)).1.clone())
    }
}

#[godot_dyn]
impl NativePass for VoxelPassMap {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let style = self
            .style
            .as_ref()
            .map_or_else(|| Ok(StyleSettings::default()), |style| style.bind().settings())?;
        let warn = |message: &str| {
            godot_warn!("VoxelPassMap: {message}.");
        };
        let pass = MapPass::new(self.atlas()?, &style, &context.ground.blocks, context.ground.seed, warn)?;
        Ok(Box::new(pass.with_fit(context.fit)))
    }
}
