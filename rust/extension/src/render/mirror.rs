//! A private copy of a user's material, on which Strata can set uniforms and code of its own.
//!
//! Reading from the `RenderingServer` waits for a separate render thread, so the main thread does it only when
//! a shader changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use parking_lot::Mutex;

/// Textures with the first prefix and all uniforms with the second belong to Strata, and are not copied.
const OWN_PREFIXES: [&str; 2] = ["strata_", "strata_terrain_"];
/// The engine does not tell how long an array of samplers is.
const MAX_DEFAULT_TEXTURES: i32 = 256;

/// The shader that a mirror draws with now, and a verdict on it that is kept until its code changes.
#[derive(Clone)]
pub struct DrawnShader(Arc<Mutex<(Rid, Option<bool>)>>);

impl Default for DrawnShader {
    fn default() -> Self {
        Self(Arc::new(Mutex::new((Rid::Invalid, None))))
    }
}

impl DrawnShader {
    pub fn verdict(&self, judge: fn(Rid) -> bool) -> bool {
        let (shader, verdict) = &mut *self.0.lock();
        *verdict.get_or_insert_with(|| judge(*shader))
    }
}

pub struct Mirror {
    pub source: Gd<Material>,
    pub rid: Rid,
    pub drawn: DrawnShader,
    /// Those in the source's shader that Strata sets.
    pub own_uniforms: Vec<String>,
    /// Valid only if the code was rewritten.
    own_shader: Rid,
    followed: Option<(Rid, GString)>,
    watch: Option<Watch>,
    /// Copies the uniforms that are not arrays, on the render thread.
    copier: Option<Callable>,
    /// With the values that were last copied. Scripts share these with the engine and edit them in place, so
    /// only the main thread may read them.
    arrays: Vec<(StringName, Option<Variant>)>,
    priority: i32,
}

impl Mirror {
    pub fn new(source: Gd<Material>) -> Self {
        let rid = RenderingServer::singleton().material_create();
        let (own_uniforms, followed, watch, copier, arrays) = Default::default();
        let drawn = DrawnShader::default();
        Self {
            source,
            rid,
            drawn,
            own_uniforms,
            own_shader: Rid::Invalid,
            followed,
            watch,
            copier,
            arrays,
            priority: 0,
        }
    }

    /// Uses the source's shader, or what `rewrite` makes of its code. Does nothing while that is unchanged.
    pub fn follow_shader(&mut self, shader: Rid, rewrite: impl FnOnce(&GString) -> Option<String>) {
        let is_same = self.followed.as_ref().is_some_and(|(followed, _)| *followed == shader);
        if !is_same {
            let resource = self.shader_material().and_then(|material| material.get_shader());
            self.watch = resource.map(|resource| Watch::new(resource, self.drawn.clone()));
        } else if !self.watch.as_ref().is_some_and(Watch::take_change) {
            return;
        }
        let server = RenderingServer::singleton();
        let code = if shader.is_valid() { server.shader_get_code(shader) } else { GString::new() };
        let is_own = |(name, kind): &(StringName, VariantType)| {
            name.begins_with(OWN_PREFIXES[usize::from(*kind != VariantType::OBJECT)])
        };
        let (own, uniforms): (Vec<_>, Vec<_>) = uniforms_of(shader).into_iter().partition(is_own);
        self.own_uniforms = own.into_iter().map(|(name, _)| name.to_string()).collect();
        if self.followed != Some((shader, code.clone())) {
            match rewrite(&code) {
                Some(rewritten) => self.set_code(&rewritten),
                None => self.draw_with(shader),
            }
            self.followed = Some((shader, code));
        }
        self.copy_default_textures(&uniforms);
        let (arrays, others): (Vec<_>, Vec<_>) = uniforms.into_iter().partition(|(_, kind)| is_array(*kind));
        self.arrays = arrays.into_iter().map(|(name, _)| (name, None)).collect();
        let names = others.into_iter().map(|(name, _)| name).collect();
        self.copier = Some(copier(self.source.get_rid(), self.rid, names));
    }

    /// Draws with this code until the source's shader changes.
    pub fn set_code(&mut self, code: &str) {
        let mut server = RenderingServer::singleton();
        if !self.own_shader.is_valid() {
            self.own_shader = server.shader_create();
        }
        server.shader_set_code(self.own_shader, code);
        self.draw_with(self.own_shader);
    }

    fn draw_with(&self, shader: Rid) {
        RenderingServer::singleton().material_set_shader(self.rid, shader);
        *self.drawn.0.lock() = (shader, None);
    }

    /// Of the rewritten code, which has none if it did not compile.
    pub fn has_uniforms(&self) -> bool {
        !uniforms_of(self.own_shader).is_empty()
    }

    /// A material has no signal for a changed uniform, so each is compared.
    pub fn copy_parameters(&mut self) {
        let mut server = RenderingServer::singleton();
        self.copier.iter().for_each(|copier| server.call_on_render_thread(copier));
        if let Some(source) = self.shader_material() {
            for (name, copied) in &mut self.arrays {
                let value = source.get_shader_parameter(&*name);
                if copied.as_ref() != Some(&value) {
                    let value = if is_array(value.get_type()) { value.call("duplicate", &[]) } else { value };
                    server.material_set_param(self.rid, &*name, copied.insert(value));
                }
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

    fn shader_material(&self) -> Option<Gd<ShaderMaterial>> {
        self.source.clone().try_cast().ok()
    }

    fn copy_default_textures(&self, uniforms: &[(StringName, VariantType)]) {
        let Some(Watch { shader, .. }) = self.watch.as_ref().filter(|_| self.own_shader.is_valid()) else {
            return;
        };
        for (name, kind) in uniforms {
            let count = match *kind {
                VariantType::OBJECT => 1,
                VariantType::ARRAY => MAX_DEFAULT_TEXTURES,
                _ => 0,
            };
            for index in 0..count {
                let texture = shader.get_default_texture_parameter_ex(name).index(index).done();
                let texture = texture.map_or(Rid::Invalid, |texture| texture.get_rid());
                RenderingServer::singleton()
                    .shader_set_default_texture_parameter_ex(self.own_shader, name, texture)
                    .index(index)
                    .done();
            }
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        let rids = [self.rid, self.own_shader].into_iter().filter(|rid| rid.is_valid());
        rids.for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}

fn uniforms_of(shader: Rid) -> Vec<(StringName, VariantType)> {
    let server = RenderingServer::singleton();
    let uniforms = if shader.is_valid() { server.get_shader_parameter_list(shader) } else { Array::new() };
    let describe = |uniform: VarDictionary| {
        (StringName::from(&uniform.at("name").to_string()), VariantType::from_ord(uniform.at("type").to()))
    };
    uniforms.iter_shared().map(describe).collect()
}

fn is_array(kind: VariantType) -> bool {
    kind.ord() >= VariantType::ARRAY.ord()
}

fn copier(source: Rid, copy: Rid, uniforms: Vec<StringName>) -> Callable {
    Callable::from_sync_fn("copy_uniforms", move |_| {
        let mut server = RenderingServer::singleton();
        for name in &uniforms {
            let value = server.material_get_param(source, name);
            if value != server.material_get_param(copy, name) {
                server.material_set_param(copy, name, &value);
            }
        }
    })
}

/// Notices when a shader gets new code or default textures, on whichever thread.
struct Watch {
    shader: Gd<Shader>,
    flag: Gd<ChangeFlag>,
}

/// An object and not a closure, since gdext warns of each closure that was ever connected in the editor. Freeing it
/// ends the connection.
#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataChangeFlag, base = RefCounted)]
struct ChangeFlag {
    is_raised: AtomicBool,
    drawn: DrawnShader,
}

#[godot_api]
impl ChangeFlag {
    #[func]
    fn raise(&self) {
        self.is_raised.store(true, Ordering::Relaxed);
        // A shader that is not rewritten draws with its new code at once.
        self.drawn.0.lock().1 = None;
    }
}

impl Watch {
    fn new(mut shader: Gd<Shader>, drawn: DrawnShader) -> Self {
        let flag = Gd::from_object(ChangeFlag { is_raised: AtomicBool::new(false), drawn });
        shader.connect("changed", &flag.callable("raise"));
        Self { shader, flag }
    }

    fn take_change(&self) -> bool {
        self.flag.bind().is_raised.swap(false, Ordering::Relaxed)
    }
}
