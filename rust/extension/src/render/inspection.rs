//! Finds the shader of a `BaseMaterial3D`, which the engine tells only to a group of nodes.

use godot::classes::Material;
use godot::prelude::*;

const INSPECTORS: &str = "_native_shader_source_visualizer";

/// The node, which is in the tree, gets a deferred call of `_inspect_shader(shader: Rid)` for each, in order.
pub fn inspect_shaders(mut node: Gd<Node>, materials: &mut [Gd<Material>]) {
    // The editor's own inspector would open a dialog.
    let others = node.get_tree().get_nodes_in_group(INSPECTORS);
    others.iter_shared().for_each(|mut other| other.remove_from_group(INSPECTORS));
    node.add_to_group(INSPECTORS);
    materials.iter_mut().for_each(|material| material.inspect_native_shader_code());
    node.remove_from_group(INSPECTORS);
    others.iter_shared().for_each(|mut other| other.add_to_group(INSPECTORS));
}
