//! Arrays and dictionaries that scripts may pass typed or untyped. gdext's own types take only one of the two.

use std::marker::PhantomData;

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotImmutable, ToArg};
use godot::prelude::*;
use godot::register::property::{Export, SimpleVar};

use crate::errors::Fallible;

/// Shows to the engine as an `Array[T]`.
pub struct List<T>(AnyArray, PhantomData<T>);

pub type ResourceList<T> = List<Option<Gd<T>>>;

impl<T: Element> List<T> {
    /// Shares the array.
    pub fn new(array: Array<T>) -> Self {
        Self(array.upcast_any_array(), PhantomData)
    }
}

impl<T: Inherits<Resource>> ResourceList<T> {
    /// For a list whose owner must hear of every change.
    pub fn read_only(resources: impl IntoIterator<Item = Option<Gd<T>>>) -> Self {
        Self::new(resources.into_iter().collect::<Array<_>>().into_read_only())
    }

    pub fn elements(&self) -> Fallible<Vec<Option<Gd<T>>>> {
        self.elements_named(T::class_id())
    }
}

impl<T: FromGodot> List<T> {
    pub fn elements_named(&self, kind: impl std::fmt::Display) -> Fallible<Vec<T>> {
        let element = |value: Variant| value.try_to().map_err(|_| format!("{value} is not a {kind}").into());
        self.0.iter_shared().map(element).collect()
    }
}

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self::new(Array::new())
    }
}

impl<T> PartialEq for List<T> {
    /// An array that is assigned again may have been changed in place, so it always counts as new.
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl<T> std::fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> ToArg<'_, AnyArray, ByValue> {
        self.0.clone()
    }
}

impl<T: Element> FromGodot for List<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array, PhantomData))
    }
}

impl<T: Element> SimpleVar for List<T> {}
impl<T: Element> Export for List<T> {}

/// A dictionary whose keys are the names of block states.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct States(pub AnyDictionary);

impl Default for States {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

impl PartialEq for States {
    /// A dictionary that is assigned again may have been changed in place, so it always counts as new.
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl SimpleVar for States {}
impl Export for States {}
impl crate::unbound::Argument for States {}

// SAFETY: as a default argument the dictionary is empty, and no method changes its argument or hands it out.
unsafe impl GodotImmutable for States {}

/// Of any array, packed or not.
pub fn elements(array: &Variant) -> Option<Vec<Variant>> {
    let list = array
        .try_to::<AnyArray>()
        .or_else(|_| array.try_to_relaxed::<VarArray>().map(Array::upcast_any_array));
    Some(list.ok()?.iter_shared().collect())
}
