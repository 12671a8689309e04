//! Walks a file's scene to the models that it shows. An animation gives its first frame.

use dot_vox::{Frame, SceneNode};
use glam::{I64Vec3, IVec3};

use crate::VoxError::{self, Damaged};
use crate::at_most;
use crate::chunks::File;

const MAX_DEPTH: usize = 256;
/// Groups may share their children, so a small file can hold a vast tree.
const MAX_VISITS: usize = 1 << 18;

#[derive(Clone, Copy)]
struct Transform {
    /// Where the x, y and z axes end up.
    axes: [I64Vec3; 3],
    shift: I64Vec3,
}

impl Transform {
    /// From z-up to y-up. It is a rotation, so nothing is mirrored.
    const TO_GODOT: Self = Self { axes: [I64Vec3::X, I64Vec3::NEG_Z, I64Vec3::Y], shift: I64Vec3::ZERO };

    fn of(frame: &Frame) -> Result<Self, VoxError> {
        // `Frame::orientation` panics on a bad value.
        let axes = frame.attributes.get("_r").map_or(Some(I64Vec3::AXES), |text| axes_of(text.parse().ok()?));
        let shift = match frame.position() {
            Some(at) => IVec3::new(at.x, at.y, at.z).as_i64vec3(),
            None if frame.attributes.contains_key("_t") => {
                return Err(Damaged("a position is not 3 numbers"));
            }
            None => I64Vec3::ZERO,
        };
        Ok(Self { axes: axes.ok_or(Damaged("a rotation is impossible"))?, shift })
    }

    #[inline]
    fn turn(&self, vector: I64Vec3) -> I64Vec3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.turn(axis)), shift: self.shift + self.turn(inner.shift) }
    }
}

/// The byte gives the column of the first two rows' entries, and then each row's sign.
fn axes_of(byte: u8) -> Option<[I64Vec3; 3]> {
    let (first, second) = (usize::from(byte & 3), usize::from(byte >> 2 & 3));
    (first != second && first.max(second) < 3).then(|| {
        let mut axes = [I64Vec3::ZERO; 3];
        for (row, column) in [first, second, 3 - first - second].into_iter().enumerate() {
            axes[column][row] = if byte >> (4 + row) & 1 == 1 { -1 } else { 1 };
        }
        axes
    })
}

/// A model at one of its places.
pub struct Instance<'a> {
    pub model: &'a dot_vox::Model,
    /// From a voxel of the model to one of the scene.
    transform: Transform,
}

impl<'a> Instance<'a> {
    /// A model turns about the voxel corner at half its size, rounded down.
    fn new(model: &'a dot_vox::Model, transform: Transform) -> Self {
        let mut instance = Self { model, transform };
        // A voxel is named by its low corner, which is another one along an axis that is reversed.
        let reversed = transform.turn(I64Vec3::ONE).min(I64Vec3::ZERO);
        instance.transform.shift += reversed - transform.turn(instance.size() / 2);
        instance
    }

    pub fn size(&self) -> I64Vec3 {
        let size = self.model.size;
        I64Vec3::new(size.x.into(), size.y.into(), size.z.into())
    }

    #[inline]
    pub fn place(&self, voxel: I64Vec3) -> I64Vec3 {
        self.transform.shift + self.transform.turn(voxel)
    }
}

pub fn instances(file: &File) -> Result<Vec<Instance<'_>>, VoxError> {
    let Some(root) = file.root else {
        return Ok(file
            .data
            .models
            .iter()
            .take(1)
            .map(|model| Instance::new(model, Transform::TO_GODOT))
            .collect());
    };
    let mut walk = Walk { file, path: Vec::new(), visits: 0, found: Vec::new() };
    walk.visit(root, &Transform::TO_GODOT)?;
    Ok(walk.found)
}

struct Walk<'a> {
    file: &'a File,
    path: Vec<u32>,
    visits: usize,
    found: Vec<Instance<'a>>,
}

impl Walk<'_> {
    fn visit(&mut self, id: u32, outer: &Transform) -> Result<(), VoxError> {
        if self.path.contains(&id) {
            return Err(Damaged("a node of its scene contains itself"));
        }
        self.path.push(id);
        self.visits += 1;
        at_most(MAX_DEPTH, "nodes within each other", self.path.len())?;
        at_most(MAX_VISITS, "nodes in its scene", self.visits)?;
        let file = self.file;
        match file.nodes.get(&id).ok_or(Damaged("its scene names a node that it lacks"))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let is_hidden = attributes.get("_hidden").is_some_and(|value| value == "1")
                    || file.layers.get(layer_id).is_some_and(dot_vox::Layer::hidden);
                if !is_hidden {
                    let own = frames.first().map(Transform::of).transpose()?;
                    self.visit(*child, &own.map_or(*outer, |own| outer.after(&own)))?;
                }
            }
            SceneNode::Group { children, .. } => {
                children.iter().try_for_each(|&child| self.visit(child, outer))?
            }
            SceneNode::Shape { models, .. } => {
                if let Some(first) = models.first() {
                    let model = file.data.models.get(first.model_id as usize);
                    self.found.push(Instance::new(
                        model.ok_or(Damaged("its scene names a model that it lacks"))?,
                        *outer,
                    ));
                }
            }
        }
        self.path.pop();
        Ok(())
    }
}
