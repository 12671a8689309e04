//! A library that may be left out. gdext has no default for an object argument.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use crate::blocks::VoxelBlockLibrary;

type Nullable = Option<Gd<VoxelBlockLibrary>>;

#[derive(Clone, Debug)]
pub struct Library(pub Nullable);

impl Library {
    /// As for a terrain, null means the default library.
    pub fn or_default(self) -> Gd<VoxelBlockLibrary> {
        self.0.unwrap_or_else(VoxelBlockLibrary::create_default)
    }
}

impl GodotConvert for Library {
    type Via = Nullable;

    fn godot_shape() -> GodotShape {
        Nullable::godot_shape()
    }
}

impl ToGodot for Library {
    type Pass = ByValue;

    fn to_godot(&self) -> Nullable {
        self.0.clone()
    }
}

impl FromGodot for Library {
    fn try_from_godot(library: Nullable) -> Result<Self, ConvertError> {
        Ok(Self(library))
    }
}

// SAFETY: as a default argument it is null.
unsafe impl GodotImmutable for Library {}
