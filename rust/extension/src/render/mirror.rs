//! A private copy of a user's material, on which Strata can set uniforms and code of its own.

use godot::classes::{Material, RenderingServer};
use godot::prelude::*;

/// Uniforms with this prefix that are textures belong to Strata, and are not copied.
const OWN_PREFIX: &str = "strata_";

pub struct Mirror {
    pub source: Gd<Material>,
    pub rid: Rid,
    /// Valid only if the code was rewritten.
    own_shader: Rid,
    followed: Option<(Rid, GString)>,
    /// With the values that were last copied.
    uniforms: Vec<(StringName, Variant)>,
    priority: i32,
}

impl Mirror {
    pub fn new(source: Gd<Material>) -> Self {
        let rid = RenderingServer::singleton().material_create();
        Self { source, rid, own_shader: Rid::Invalid, followed: None, uniforms: Vec::new(), priority: 0 }
    }

    /// Uses the source's shader, or what `rewrite` makes of its code. Does nothing while that is unchanged.
    pub fn follow_shader(&mut self, shader: Rid, rewrite: impl FnOnce(&GString) -> Option<String>) {
        let mut server = RenderingServer::singleton();
        let code = if shader.is_valid() { server.shader_get_code(shader) } else { GString::new() };
        if self.followed == Some((shader, code.clone())) {
            return;
        }
        let uniforms =
            if shader.is_valid() { server.get_shader_parameter_list(shader) } else { Array::new() };
        let is_own = |uniform: &VarDictionary| {
            uniform.at("name").to_string().starts_with(OWN_PREFIX)
                && uniform.at("type") == VariantType::OBJECT.ord().to_variant()
        };
        let names = uniforms
            .iter_shared()
            .filter(|uniform| !is_own(uniform))
            .map(|uniform| uniform.at("name").to_string());
        let previous = std::mem::take(&mut self.uniforms);
        previous.iter().for_each(|(name, _)| server.material_set_param(self.rid, name, &Variant::nil()));
        self.uniforms = names.map(|name| (StringName::from(&name), Variant::nil())).collect();

        let rewritten = rewrite(&code).map(|code| {
            if !self.own_shader.is_valid() {
                self.own_shader = server.shader_create();
            }
            server.shader_set_code(self.own_shader, &code);
            for (name, _) in &self.uniforms {
                let default = server.shader_get_default_texture_parameter(shader, name);
                server.shader_set_default_texture_parameter(self.own_shader, name, default);
            }
            self.own_shader
        });
        server.material_set_shader(self.rid, rewritten.unwrap_or(shader));
        self.followed = Some((shader, code));
    }

    /// A material has no signal for a changed uniform, so each is compared.
    pub fn copy_parameters(&mut self) {
        let mut server = RenderingServer::singleton();
        let source = self.source.get_rid();
        for (name, copied) in &mut self.uniforms {
            let value = server.material_get_param(source, &*name);
            if value != *copied {
                server.material_set_param(self.rid, &*name, &value);
                *copied = value;
            }
        }
        let priority = self.source.get_render_priority();
        if std::mem::replace(&mut self.priority, priority) != priority {
            server.material_set_render_priority(self.rid, priority);
        }
    }

    pub fn set_next_pass(&self, material: Rid) {
        RenderingServer::singleton().material_set_next_pass(self.rid, material);
    }

    pub fn set_texture(&self, uniform: &str, texture: Rid) {
        RenderingServer::singleton().material_set_param(self.rid, uniform, &texture.to_variant());
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        let rids = [self.rid, self.own_shader].into_iter().filter(|rid| rid.is_valid());
        rids.for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}
