//! Keeps reflection probes off traced water, where each would replace the sky with a second, shifted landscape.
//!
//! A probe can leave out only whole layers, so the water moves to one that the scene treats like the terrain's own.

use godot::classes::ReflectionProbe;
use godot::prelude::*;

use crate::streamed::Rig;

/// Those that the inspector offers.
const LAYER_COUNT: u32 = 20;

#[derive(Default)]
pub struct ProbeScreen {
    pub water_layer: Option<u32>,
    /// Those from whose `reflection_mask` that layer was taken.
    changed: Vec<Gd<ReflectionProbe>>,
}

impl ProbeScreen {
    pub fn update(&mut self, rig: &Rig, terrain_layers: u32) {
        let is_alike =
            |layer: u32| rig.cull_masks().all(|it| (it & layer == 0) == (it & terrain_layers == 0));
        let mut spare =
            (0..LAYER_COUNT).rev().map(|bit| 1 << bit).filter(|layer| layer & terrain_layers == 0);
        self.change_layer(spare.find(|&layer| !rig.probes.is_empty() && is_alike(layer)));
        let layer = self.water_layer.unwrap_or(0);
        for mut probe in rig.probes.iter().filter(|probe| probe.get_reflection_mask() & layer != 0).cloned() {
            let mask = probe.get_reflection_mask();
            probe.set_reflection_mask(mask & !layer);
            self.changed.push(probe);
        }
    }

    fn change_layer(&mut self, layer: Option<u32>) {
        self.changed.retain(Gd::is_instance_valid);
        if let Some(old) = std::mem::replace(&mut self.water_layer, layer).filter(|&old| Some(old) != layer) {
            for mut probe in self.changed.drain(..) {
                let mask = probe.get_reflection_mask();
                probe.set_reflection_mask(mask | old);
            }
        }
    }
}

impl Drop for ProbeScreen {
    fn drop(&mut self) {
        self.change_layer(None);
    }
}
