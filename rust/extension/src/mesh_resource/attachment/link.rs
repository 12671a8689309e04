//! A reference to a resource that has a file of its own.

use godot::classes::{FileAccess, ResourceLoader, ResourceUid};
use godot::prelude::*;

pub struct Link {
    pub class: GString,
    /// Empty if the resource has none.
    uid: GString,
    path: GString,
}

impl Link {
    /// `None` for a resource that cannot be loaded by itself.
    pub fn to(resource: &Gd<Resource>) -> Option<Self> {
        let (loader, path) = (ResourceLoader::singleton(), resource.get_path());
        // `ResourceLoader.exists` is also true for what is only in the cache.
        let has_file = |path: &GString| {
            ["", ".import", ".remap"].iter().any(|end| FileAccess::file_exists(&format!("{path}{end}")))
        };
        if resource.is_built_in() || !has_file(&path) {
            return None;
        }
        let uid = match loader.get_resource_uid(&path) {
            id if id < 0 => GString::new(),
            id => ResourceUid::singleton().id_to_text(id),
        };
        Some(Self { class: resource.get_class(), uid, path })
    }

    pub fn from_texts([class, uid, path]: &[GString; 3]) -> Self {
        Self { class: class.clone(), uid: uid.clone(), path: path.clone() }
    }

    pub fn into_texts(self) -> [GString; 3] {
        [self.class, self.uid, self.path]
    }

    /// The UID comes first, because it follows a file that was moved.
    pub fn current_path(&self) -> GString {
        let uids = ResourceUid::singleton();
        let id = uids.text_to_id(&self.uid);
        if uids.has_id(id) { uids.get_id_path(id) } else { self.path.clone() }
    }

    /// In the form that `ResourceLoader.get_dependencies` documents.
    pub fn as_dependency(&self, with_class: bool) -> GString {
        let Self { class, uid, path } = self;
        let text = match (uid.is_empty(), with_class) {
            (true, false) => path.to_string(),
            (true, true) => format!("{path}::{class}"),
            (false, false) => format!("{uid}::::{path}"),
            (false, true) => format!("{uid}::{class}::{path}"),
        };
        GString::from(&text)
    }
}
