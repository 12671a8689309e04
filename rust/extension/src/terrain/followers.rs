//! Moves the nodes that keep their place among the voxels when the origin shifts.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, CollisionObject3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::viewer::eyes_of;

pub const GROUP: &str = "follows_voxel_origin";

/// The nodes to move, none of which moves with another.
pub struct Followers {
    roots: Vec<Gd<Node3D>>,
    /// The bodies and areas that move with them.
    objects: Vec<Gd<CollisionObject3D>>,
}

/// The node, then each that it moves with.
fn lineage(node: &Gd<Node3D>) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
}

fn ids(nodes: impl Iterator<Item = Gd<Node3D>>) -> FxHashSet<InstanceId> {
    nodes.map(|node| node.instance_id()).collect()
}

impl Followers {
    /// The group's members in the terrain's world, and whatever carries a viewer or the camera.
    pub fn of(terrain: &Gd<Node3D>) -> Self {
        let (world, fixed) = (terrain.get_world_3d(), ids(lineage(terrain)));
        let members = terrain.get_tree().get_nodes_in_group(GROUP);
        let members = members.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let mut nodes: Vec<_> = members
            .filter(|node| node.get_world_3d() == world && !fixed.contains(&node.instance_id()))
            .collect();
        let (mut chosen, holders) = (ids(nodes.iter().cloned()), ids(nodes.iter().flat_map(lineage)));
        for eye in eyes_of(terrain) {
            let rig: Vec<_> = lineage(&eye).take_while(|node| !fixed.contains(&node.instance_id())).collect();
            let body = rig.iter().rfind(|node| node.is_class("PhysicsBody3D"));
            // Moving a container of members would leave their own positions to grow without end.
            let carrier =
                body.or(rig.iter().rfind(|node| !holders.contains(&node.instance_id()))).or(rig.first());
            nodes.extend(carrier.filter(|node| chosen.insert(node.instance_id())).cloned());
        }
        // An instancer moves its own scenes.
        nodes.retain(|node| !lineage(node).any(|above| above.is_class("VoxelInstancer")));
        nodes.retain(|node| lineage(node).skip(1).all(|above| !chosen.contains(&above.instance_id())));

        let (mut objects, mut unvisited) = (Vec::new(), nodes.clone());
        while let Some(node) = unvisited.pop() {
            let children = node.get_children_ex().include_internal(true).done();
            let children = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
            unvisited.extend(children.filter(|child| !child.is_set_as_top_level()));
            objects.extend(node.try_cast().ok());
        }
        Self { roots: nodes, objects }
    }

    pub fn carry(&self, node: &Gd<Node3D>) -> bool {
        lineage(node).any(|above| self.roots.contains(&above))
    }

    /// Those that may need ground under them.
    pub fn bodies(&self) -> Vec<Gd<Node3D>> {
        let moving = self
            .objects
            .iter()
            .filter(|object| object.is_class("PhysicsBody3D") && !object.is_class("StaticBody3D"));
        moving.map(|body| body.clone().upcast()).collect()
    }

    /// `shift_ground` runs once the nodes have moved, and before their bodies are put back to sleep.
    pub fn move_by(&self, offset: Vector3, shift_ground: impl FnOnce()) {
        let flush = || {
            self.objects
                .iter()
                .filter(|object| object.is_instance_valid())
                .for_each(|object| object.clone().force_update_transform())
        };
        flush();
        let bodies = self.objects.iter().filter_map(|object| object.clone().try_cast::<PhysicsBody3D>().ok());
        let held: Vec<_> = bodies.map(HeldBody::new).collect();
        for root in self.roots.iter().filter(|root| root.is_instance_valid()) {
            root.clone().set_global_position(root.get_global_position() + offset);
        }
        flush();
        shift_ground();
        held.into_iter().for_each(|body| body.release(offset));
        self.roots
            .iter()
            .filter(|root| root.is_instance_valid())
            .for_each(|root| root.clone().reset_physics_interpolation());
    }
}

/// A body in the middle of a move that the physics engine must not take for motion.
struct HeldBody {
    node: Gd<PhysicsBody3D>,
    mode: BodyMode,
    /// The server's, which may be a step ahead of the node's.
    transform: Transform3D,
    is_asleep: bool,
    syncs_to_physics: bool,
}

impl HeldBody {
    fn new(node: Gd<PhysicsBody3D>) -> Self {
        let (mut server, rid) = (PhysicsServer3D::singleton(), node.get_rid());
        let mode = server.body_get_mode(rid);
        let animatable =
            node.clone().try_cast::<AnimatableBody3D>().ok().filter(|body| body.is_sync_to_physics_enabled());
        // Such a node would jump back until the next step.
        let syncs_to_physics = animatable.map(|mut body| body.set_sync_to_physics(false)).is_some();
        let transform = server.body_get_state(rid, BodyState::TRANSFORM).to();
        let is_asleep = server.body_get_state(rid, BodyState::SLEEPING).booleanize();
        // A kinematic body would travel the whole way in the next step, and fling what it touches.
        if mode == BodyMode::KINEMATIC {
            server.body_set_mode(rid, BodyMode::STATIC);
        }
        Self { node, mode, transform, is_asleep, syncs_to_physics }
    }

    fn release(self, offset: Vector3) {
        if !self.node.is_instance_valid() {
            return;
        }
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.node.get_rid());
        if self.mode == BodyMode::KINEMATIC {
            server.body_set_mode(rid, self.mode);
            server.body_set_state(rid, BodyState::TRANSFORM, &self.node.get_global_transform().to_variant());
        } else if self.mode != BodyMode::STATIC {
            server.body_set_state(rid, BodyState::TRANSFORM, &self.transform.translated(offset).to_variant());
            if self.is_asleep {
                server.body_set_state(rid, BodyState::SLEEPING, &true.to_variant());
            }
        }
        if self.syncs_to_physics {
            self.node.cast::<AnimatableBody3D>().set_sync_to_physics(true);
        }
    }
}
