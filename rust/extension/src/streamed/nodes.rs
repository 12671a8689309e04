//! The nodes that put a `StreamedMesh` in a scene.

use godot::classes::notify::Node3DNotification;
use godot::classes::{INode3D, Material};
use godot::prelude::*;

use super::placer::{Placement, Placer};
use crate::errors::{Fallible, Report, in_range};
use crate::mesh_resource::StreamedMesh;
use crate::resources::rewatch;

const MAX_INSTANCES: i64 = 1 << 22;

/// A Rust class can extend only an engine class, so the two nodes share their members this way.
macro_rules! streamed_node {
    ($(#[$doc:meta])* $class:ident starts with $transforms:expr; { $($fields:tt)* } $($methods:tt)*) => {
        $(#[$doc])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $class {
            #[export]
            #[var(set)]
            mesh: Option<Gd<StreamedMesh>>,
            #[export]
            #[var(set)]
            material_override: Option<Gd<Material>>,
            #[export]
            #[var(set)]
            #[init(val = true)]
            cast_shadows: bool,
            /// How far the material may move vertices out of the mesh's bounds.
            #[export]
            #[var(set)]
            extra_cull_margin: f32,
            $($fields)*
            /// Of the instances, relative to the node.
            #[init(val = $transforms)]
            transforms: Vec<Transform3D>,
            placement: Placement,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_WORLD => {
                        let mut placer = self.placer();
                        placer.node.set_notify_transform(true);
                        placer.rejoin();
                    }
                    Node3DNotification::EXIT_WORLD => self.placer().leave(),
                    Node3DNotification::TRANSFORM_CHANGED => self.placer().follow_node(),
                    Node3DNotification::VISIBILITY_CHANGED => self.placer().place_all(),
                    _ => {}
                }
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn set_mesh(&mut self, mesh: Option<Gd<StreamedMesh>>) {
                let old = std::mem::replace(&mut self.mesh, mesh.clone());
                rewatch(&self.to_gd().callable("_rejoin"), old, mesh);
                self._rejoin();
            }

            #[func]
            fn set_material_override(&mut self, material: Option<Gd<Material>>) {
                self.material_override = material;
                self._rejoin();
            }

            #[func]
            fn set_cast_shadows(&mut self, enabled: bool) {
                self.cast_shadows = enabled;
                self.placer().place_all();
            }

            #[func]
            fn set_extra_cull_margin(&mut self, margin: f32) {
                self.extra_cull_margin = margin;
                self.placer().place_all();
            }

            #[func]
            fn _rejoin(&mut self) {
                self.placer().rejoin();
            }

            /// The reason for a refusal has been given before.
            #[func]
            fn _retry(&mut self) {
                self.placer().join().ok();
            }

            #[func]
            fn _glide(&mut self) {
                self.placer().glide();
            }

            #[func]
            fn _catch_up(&mut self) {
                self.placer().catch_up();
            }

            $($methods)*
        }

        impl $class {
            fn placer(&mut self) -> Placer<'_> {
                let node = self.base().clone();
                Placer {
                    node,
                    mesh: self.mesh.as_ref(),
                    material: self.material_override.as_ref(),
                    casts_shadows: self.cast_shadows,
                    cull_margin: self.extra_cull_margin,
                    transforms: &self.transforms,
                    placement: &mut self.placement,
                }
            }
        }
    };
}

streamed_node! {
    /// Draws a `StreamedMesh`.
    StreamedMeshInstance3D starts with vec![Transform3D::IDENTITY]; {}
}

streamed_node! {
    /// Draws many instances of a `StreamedMesh`, each culled and detailed by itself.
    StreamedMultiMeshInstance3D starts with Vec::new(); {
        /// Changing it keeps the transforms that remain.
        #[export]
        #[var(get, set)]
        instance_count: PhantomVar<i64>,
        /// All transforms, 12 floats each, laid out as in `MultiMesh.buffer`. Setting it sets `instance_count`.
        #[export(storage)]
        #[var(get, set)]
        buffer: PhantomVar<PackedFloat32Array>,
    }

    #[func]
    fn get_instance_count(&self) -> i64 {
        self.transforms.len() as i64
    }

    #[func]
    fn set_instance_count(&mut self, count: i64) {
        if let Some(count) = in_range("instance_count", count, 0, MAX_INSTANCES).report("StreamedMultiMeshInstance3D") {
            let kept = self.transforms.len();
            self.transforms.resize(count as usize, Transform3D::IDENTITY);
            self.placer().place_from(kept);
        }
    }

    #[func]
    fn get_instance_transform(&self, index: i64) -> Transform3D {
        let index = self.index(index).report("StreamedMultiMeshInstance3D.get_instance_transform");
        index.map_or(Transform3D::IDENTITY, |index| self.transforms[index])
    }

    #[func]
    fn set_instance_transform(&mut self, index: i64, transform: Transform3D) {
        if let Some(index) = self.index(index).report("StreamedMultiMeshInstance3D.set_instance_transform") {
            self.transforms[index] = transform;
            self.placer().place(index..index + 1);
        }
    }

    #[func]
    fn get_buffer(&self) -> PackedFloat32Array {
        self.transforms.iter().flat_map(to_floats).collect::<Vec<_>>().into()
    }

    #[func]
    fn set_buffer(&mut self, buffer: PackedFloat32Array) {
        if let Some(transforms) = from_floats(buffer.as_slice()).report("StreamedMultiMeshInstance3D.buffer") {
            self.transforms = transforms;
            self.placer().place_from(0);
        }
    }
}

impl StreamedMultiMeshInstance3D {
    fn index(&self, index: i64) -> Fallible<usize> {
        Ok(in_range("the index", index, 0, self.transforms.len() as i64 - 1)? as usize)
    }
}

fn to_floats(transform: &Transform3D) -> [f32; 12] {
    let ([x, y, z], origin) = (transform.basis.rows, transform.origin);
    [x.x, x.y, x.z, origin.x, y.x, y.y, y.z, origin.y, z.x, z.y, z.z, origin.z]
}

fn from_floats(floats: &[f32]) -> Fallible<Vec<Transform3D>> {
    let (transforms, []) = floats.as_chunks::<12>() else {
        return Err(
            format!("a transform takes 12 floats, and {} is no multiple of that", floats.len()).into()
        );
    };
    in_range("the number of instances", transforms.len() as i64, 0, MAX_INSTANCES)?;
    let transform = |floats: &[f32; 12]| {
        let [x, y, z] = [0, 4, 8].map(|row| Vector3::new(floats[row], floats[row + 1], floats[row + 2]));
        Transform3D::new(Basis::from_rows(x, y, z), Vector3::new(floats[3], floats[7], floats[11]))
    };
    Ok(transforms.iter().map(transform).collect())
}
