//! Ties the system to the scene tree: its frames, its cameras and lights, and its materials' shaders.

use std::cell::Cell;
use std::collections::VecDeque;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{
    BaseMaterial3D, Camera3D, Light3D, Material, ReflectionProbe, RenderingServer, ShaderMaterial,
};
use godot::prelude::*;

use super::lens::Camera;
use super::materials::Materials;
use super::server::StreamedMeshServer;
use super::system::{SYSTEM, System};
use crate::render::{inspect_shaders, is_headless};

thread_local!(static DRIVER: Cell<Option<InstanceId>> = const { Cell::new(None) });

/// A hidden child of the root.
#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataMeshDriver, base = Node)]
pub struct Driver {
    pub(super) cameras: Vec<Camera>,
    pub(super) lights: Vec<Gd<Light3D>>,
    pub(super) probes: Vec<Gd<ReflectionProbe>>,
    /// The answers come deferred, in this order.
    inspected: VecDeque<Gd<Material>>,
    is_headless: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for Driver {
    fn enter_tree(&mut self) {
        self.is_headless = is_headless();
        let (this, mut tree) = (self.to_gd(), self.base().get_tree());
        tree.connect("node_added", &Callable::from_object_method(&this, "_on_node_added"));
        tree.connect("physics_frame", &this.callable("_on_tick"));
        RenderingServer::singleton().connect("frame_pre_draw", &this.callable("_on_frame"));
        for class in ["Camera3D", "Light3D", "ReflectionProbe"] {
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
        self.base().get_tree().disconnect("physics_frame", &this.callable("_on_tick"));
        RenderingServer::singleton().disconnect("frame_pre_draw", &this.callable("_on_frame"));
        drop(SYSTEM.take());
        // What was just sent to the render thread is this library's code.
        RenderingServer::singleton().force_sync();
    }

    fn process(&mut self, _delta: f64) {
        let refused = on_system(|system| {
            let has_room = std::mem::take(&mut system.has_made_room);
            if has_room { system.refused.iter().copied().collect() } else { Vec::new() }
        });
        call_each(refused, "_retry");
        if self.is_headless {
            on_system(|system| system.materials.due());
            return self._on_frame();
        }
        self.inspected.clear();
        // A call that a timer defers comes after this frame's scripts, timers and tweens.
        if SYSTEM.with_borrow(Option::is_some) {
            let last = self.to_gd().callable("_follow_due");
            self.base().get_tree().create_timer(0.0).connect_flags("timeout", &last, ConnectFlags::DEFERRED);
        }
    }
}

#[godot_api]
impl Driver {
    #[func(gd_self)]
    fn _on_node_added(mut this: Gd<Self>, node: Gd<Node>) {
        if node.is_dynamic_class_of::<Camera3D>()
            || node.is_dynamic_class_of::<Light3D>()
            || node.is_dynamic_class_of::<ReflectionProbe>()
        {
            this.bind_mut().remember(node);
        }
    }

    #[func]
    fn _on_tick(&mut self) {
        self.cameras.retain(|camera| camera.node.is_instance_valid());
        self.cameras.iter_mut().for_each(Camera::begin_tick);
    }

    #[func]
    fn _follow_due(&mut self) {
        self.follow_all(Materials::due);
        on_system(|system| system.ask_for_frame_if_needed());
    }

    #[func]
    fn _follow_unshaded(&mut self) {
        on_system(|system| system.awaits_shaders = false);
        if !self.is_headless && self.base().is_inside_tree() {
            self.follow_all(Materials::unshaded);
        }
    }

    #[func]
    fn _on_frame(&mut self) {
        call_each(on_system(|system| std::mem::take(&mut system.gliding)), "_glide");
        self.cameras.retain(|camera| camera.node.is_instance_valid());
        self.lights.retain(Gd::is_instance_valid);
        self.probes.retain(Gd::is_instance_valid);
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
    /// A new one enters the tree at the end of the frame.
    pub(super) fn of(tree: &SceneTree) -> InstanceId {
        let driver = DRIVER.get().unwrap_or_else(|| {
            let mut driver = Self::new_alloc();
            driver.set_process_mode(ProcessMode::ALWAYS);
            // The root may be busy adding the node that calls this.
            if let Some(mut root) = tree.get_root() {
                root.call_deferred("add_child", vslice![driver, false, InternalMode::FRONT]);
            }
            driver.instance_id()
        });
        DRIVER.set(Some(driver));
        driver
    }

    /// Starts the system if need be.
    pub fn with_system<T>(tree: &SceneTree, action: impl FnOnce(&mut System) -> T) -> T {
        let driver = Self::of(tree);
        SYSTEM.with_borrow_mut(|system| {
            let system = system.get_or_insert_with(System::new);
            let result = action(system);
            // However late in the frame a material comes, it must have its shader before that is drawn.
            if !system.awaits_shaders
                && system.materials.has_unshaded()
                && let Ok(mut driver) = Gd::<Node>::try_from_instance_id(driver)
            {
                system.awaits_shaders = true;
                driver.call_deferred("_follow_unshaded", &[]);
            }
            result
        })
    }

    fn remember(&mut self, node: Gd<Node>) {
        match node.try_cast::<Camera3D>() {
            Ok(camera) => {
                self.cameras.retain(|known| known.node.instance_id_unchecked() != camera.instance_id());
                self.cameras.push(Camera::new(camera));
            }
            Err(node) => {
                self.lights.retain(|known| known.instance_id_unchecked() != node.instance_id());
                self.probes.retain(|known| known.instance_id_unchecked() != node.instance_id());
                self.lights.extend(node.clone().try_cast().ok());
                self.probes.extend(node.try_cast().ok());
            }
        }
    }

    fn follow_all(&mut self, choose: fn(&mut Materials) -> Vec<Gd<Material>>) {
        let mut standard = Vec::new();
        for material in on_system(|system| choose(&mut system.materials)) {
            match material.clone().try_cast::<ShaderMaterial>() {
                Ok(own) => {
                    follow(&material, own.get_shader().map_or(Rid::Invalid, |shader| shader.get_rid()))
                }
                Err(_) if material.is_dynamic_class_of::<BaseMaterial3D>() => standard.push(material),
                Err(_) => follow(&material, Rid::Invalid),
            }
        }
        if !standard.is_empty() {
            inspect_shaders(self.to_gd().upcast(), &mut standard);
            self.inspected.extend(standard);
        }
    }
}

/// Gives the default if the system is not running.
pub fn on_system<T: Default>(action: impl FnOnce(&mut System) -> T) -> T {
    SYSTEM.with_borrow_mut(|system| system.as_mut().map(action)).unwrap_or_default()
}

fn call_each(nodes: impl IntoIterator<Item = InstanceId>, method: &str) {
    for mut node in nodes.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok()) {
        node.call(method, &[]);
    }
}

fn follow(material: &Gd<Material>, shader: Rid) {
    on_system(|system| system.materials.follow(material, shader));
}
