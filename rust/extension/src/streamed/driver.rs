//! Ties the system to the scene tree: its frames, its cameras and lights, and its materials' shaders.

use std::cell::Cell;
use std::collections::VecDeque;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{
    BaseMaterial3D, Camera3D, DisplayServer, Light3D, Material, RenderingServer, ShaderMaterial,
};
use godot::prelude::*;

use super::server::StreamedMeshServer;
use super::system::{SYSTEM, System};

/// The engine tells this group of the shader that `inspect_native_shader_code` was called for. No other way
/// leads to the shader of a `BaseMaterial3D`.
const INSPECTORS: &str = "_native_shader_source_visualizer";
/// After the scripts that change materials.
const PROCESS_PRIORITY: i32 = 1000;

thread_local!(static IS_STARTED: Cell<bool> = const { Cell::new(false) });

/// A hidden child of the root.
#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataMeshDriver, base = Node)]
pub struct Driver {
    cameras: Vec<Gd<Camera3D>>,
    lights: Vec<Gd<Light3D>>,
    /// The answers come deferred, in this order.
    inspected: VecDeque<Gd<Material>>,
    is_headless: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for Driver {
    fn enter_tree(&mut self) {
        self.is_headless = DisplayServer::singleton().get_name() == "headless";
        let (this, mut tree) = (self.to_gd(), self.base().get_tree());
        tree.connect("node_added", &Callable::from_object_method(&this, "_on_node_added"));
        RenderingServer::singleton().connect("frame_pre_draw", &this.callable("_on_frame"));
        for class in ["Camera3D", "Light3D"] {
            let found = self
                .base()
                .get_parent()
                .map(|root| root.find_children_ex("*").type_(class).owned(false).done());
            found.iter().flat_map(Array::iter_shared).for_each(|node| self.remember(node));
        }
    }

    fn exit_tree(&mut self) {
        let this = self.to_gd();
        self.base().get_tree().disconnect("node_added", &this.callable("_on_node_added"));
        RenderingServer::singleton().disconnect("frame_pre_draw", &this.callable("_on_frame"));
        drop(SYSTEM.take());
        // What was just sent to the render thread is this library's code.
        RenderingServer::singleton().force_sync();
    }

    fn process(&mut self, _delta: f64) {
        let due = SYSTEM
            .with_borrow_mut(|system| system.as_mut().map(|system| system.materials.due()))
            .unwrap_or_default();
        if self.is_headless {
            return self._on_frame();
        }
        self.inspected.clear();
        for material in due {
            match material.clone().try_cast::<ShaderMaterial>() {
                Ok(own) => {
                    follow(&material, own.get_shader().map_or(Rid::Invalid, |shader| shader.get_rid()))
                }
                Err(_) if material.is_dynamic_class_of::<BaseMaterial3D>() => {
                    self.inspected.push_back(material)
                }
                Err(_) => follow(&material, Rid::Invalid),
            }
        }
        self.inspect();
    }
}

#[godot_api]
impl Driver {
    #[func(gd_self)]
    fn _on_node_added(mut this: Gd<Self>, node: Gd<Node>) {
        if node.is_dynamic_class_of::<Camera3D>() || node.is_dynamic_class_of::<Light3D>() {
            this.bind_mut().remember(node);
        }
    }

    #[func]
    fn _on_frame(&mut self) {
        self.cameras.retain(Gd::is_instance_valid);
        self.lights.retain(Gd::is_instance_valid);
        let culls_occluded = StreamedMeshServer::singleton().bind().occlusion_culling;
        SYSTEM.with_borrow_mut(|system| {
            system.iter_mut().for_each(|system| system.frame(&self.cameras, &self.lights, culls_occluded));
            system.take_if(|system| system.is_unused());
        });
    }

    #[func]
    fn _inspect_shader(&mut self, shader: Rid) {
        self.inspected.pop_front().into_iter().for_each(|material| follow(&material, shader));
    }
}

impl Driver {
    /// Starts the system if need be.
    pub fn with_system<T>(tree: &SceneTree, action: impl FnOnce(&mut System) -> T) -> T {
        if !IS_STARTED.replace(true) {
            let mut driver = Self::new_alloc();
            driver.set_process_mode(ProcessMode::ALWAYS);
            driver.set_process_priority(PROCESS_PRIORITY);
            // The root may be busy adding the node that calls this.
            if let Some(mut root) = tree.get_root() {
                root.call_deferred("add_child", vslice![driver, false, InternalMode::FRONT]);
            }
        }
        SYSTEM.with_borrow_mut(|system| action(system.get_or_insert_with(System::new)))
    }

    fn remember(&mut self, node: Gd<Node>) {
        match node.try_cast::<Camera3D>() {
            Ok(camera) => remember_once(&mut self.cameras, camera),
            Err(node) => node.try_cast().into_iter().for_each(|light| remember_once(&mut self.lights, light)),
        }
    }

    fn inspect(&mut self) {
        if self.inspected.is_empty() {
            return;
        }
        // The editor's own inspector would open a dialog.
        let mut this = self.to_gd().upcast::<Node>();
        let others = this.get_tree().get_nodes_in_group(INSPECTORS);
        others.iter_shared().for_each(|mut other| other.remove_from_group(INSPECTORS));
        this.add_to_group(INSPECTORS);
        self.inspected.iter_mut().for_each(|material| material.inspect_native_shader_code());
        this.remove_from_group(INSPECTORS);
        others.iter_shared().for_each(|mut other| other.add_to_group(INSPECTORS));
    }
}

fn remember_once<T: GodotClass>(known: &mut Vec<Gd<T>>, node: Gd<T>) {
    if known.iter().all(|other| other.instance_id_unchecked() != node.instance_id()) {
        known.push(node);
    }
}

fn follow(material: &Gd<Material>, shader: Rid) {
    SYSTEM.with_borrow_mut(|system| {
        system.iter_mut().for_each(|system| system.materials.follow(material, shader))
    });
}
