//! Passes `changed` up from a resource to whatever holds it.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

/// Returns whether the value was new. A setter that is given the same again should not regenerate a world.
pub fn replace_if_new<T: PartialEq>(setting: &mut T, value: T) -> bool {
    let is_new = *setting != value;
    *setting = value;
    is_new
}

/// Calls `listener` when any of `new` changes, and no longer for `old`.
pub fn rewatch<T: Inherits<Resource>>(
    listener: &Callable,
    old: impl IntoIterator<Item = Gd<T>>,
    new: impl IntoIterator<Item = Gd<T>>,
) {
    for resource in old {
        resource.upcast::<Resource>().disconnect("changed", listener);
    }
    for resource in new {
        // Counted, since one resource may be held twice.
        resource.upcast::<Resource>().connect_flags("changed", listener, ConnectFlags::REFERENCE_COUNTED);
    }
}

/// Defines a class's property setters, which store the value and emit `changed`. Those under `watched` take a
/// resource, and pass its changes on too. Those under `lists` do so for an array, which they make read-only.
/// `also` holds setters that are written out.
macro_rules! changing_setters {
    (
        $class:ident { $($setter:ident($field:ident: $type:ty);)+ }
        $(watched { $($watcher:ident($resource:ident: $resource_class:ident);)+ })?
        $(also { $($item:tt)+ })?
        $(lists { $($list_setter:ident($list:ident: $element:ident);)+ })?
    ) => {
        #[godot_api]
        impl $class {
            $(
                #[func]
                fn $setter(&mut self, $field: $type) {
                    if $crate::resources::replace_if_new(&mut self.$field, $field) {
                        self.base_mut().emit_changed();
                    }
                }
            )+
            $($(
                #[func]
                pub fn $watcher(&mut self, $resource: Option<Gd<$resource_class>>) {
                    let listener = self.to_gd().callable("emit_changed");
                    $crate::resources::rewatch(&listener, self.$resource.clone(), $resource.clone());
                    if $crate::resources::replace_if_new(&mut self.$resource, $resource) {
                        self.base_mut().emit_changed();
                    }
                }
            )+)?
            $($($item)+)?
            $($(
                #[func]
                fn $list_setter(&mut self, $list: $crate::collections::ResourceList<$element>) {
                    let member = concat!(stringify!($class), ".", stringify!($list));
                    let Some(new) = $crate::errors::Report::report($list.elements(), member) else { return };
                    let old = self.$list.elements().unwrap_or_default().into_iter().flatten();
                    let listener = self.to_gd().callable("emit_changed");
                    $crate::resources::rewatch(&listener, old, new.iter().flatten().cloned());
                    self.$list = $crate::collections::ResourceList::read_only(new);
                    self.base_mut().emit_changed();
                }
            )+)?
        }
    };
}
pub(crate) use changing_setters;
