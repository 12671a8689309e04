//! Strata's entries in the project settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::errors::{Report, in_range};

pub struct Setting {
    name: &'static str,
    default: i64,
    range: [i64; 2],
}

pub const TERRAIN_POOL_MIB: Setting =
    Setting { name: "strata/streaming/terrain_pool_mib", default: 128, range: [1, 2048] };
pub const MESH_POOL_MIB: Setting =
    Setting { name: "strata/streaming/mesh_pool_mib", default: 64, range: [1, 2048] };
/// How many pages a world may draw in a frame, beside the roots of its instances.
pub const MESH_DRAW_PAGES: Setting =
    Setting { name: "strata/streaming/mesh_draw_pages", default: 262_144, range: [0, 1 << 23] };
/// 0 leaves the choice to Strata.
pub const WORKER_THREADS: Setting =
    Setting { name: "strata/streaming/worker_threads", default: 0, range: [0, 256] };
pub const TILE_CACHE_MIB: Setting =
    Setting { name: "strata/maps/cache_mib", default: 512, range: [0, 1 << 20] };
/// How many requests a tile source makes at once.
pub const TILE_REQUESTS: Setting = Setting { name: "strata/maps/max_requests", default: 6, range: [1, 32] };
pub const TILE_TIMEOUT_SECONDS: Setting =
    Setting { name: "strata/maps/timeout_seconds", default: 15, range: [1, 600] };

impl Setting {
    pub fn get(&self) -> usize {
        let value = ProjectSettings::singleton().get_setting_with_override(self.name);
        let number = value.try_to_relaxed::<i64>().map_err(|_| format!("{value} is not a number").into());
        let number = number.and_then(|number| in_range("it", number, self.range[0], self.range[1]));
        number.report(self.name).unwrap_or(self.default) as usize
    }
}

pub fn declare() {
    let mut settings = ProjectSettings::singleton();
    for Setting { name, default, range: [low, high] } in [
        TERRAIN_POOL_MIB,
        MESH_POOL_MIB,
        MESH_DRAW_PAGES,
        WORKER_THREADS,
        TILE_CACHE_MIB,
        TILE_REQUESTS,
        TILE_TIMEOUT_SECONDS,
    ] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default.to_variant());
        }
        settings.set_initial_value(name, &default.to_variant());
        settings.set_as_basic(name, true);
        let range = format!("{low},{high}");
        let info: VarDictionary = vdict! { "name" => name, "type" => VariantType::INT.ord(), "hint" => PropertyHint::RANGE.ord(), "hint_string" => range };
        settings.add_property_info(&info);
    }
}
