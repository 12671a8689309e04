//! Makes an ordinary material's shader draw terrain pages, in voxel light.

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::shader_text::SplitShader;

pub const PAGES_UNIFORM: &str = "strata_pages";
const INCLUDE: &str = "\n#include \"res://addons/strata/shaders/terrain.gdshaderinc\"\n";

/// Whether the material unpacks pages by itself.
pub fn draws_only_terrain(material: &Gd<Material>) -> bool {
    let is_pages =
        |uniform: Variant| uniform.to::<AnyDictionary>().get("name") == Some(PAGES_UNIFORM.to_variant());
    shader_of(material).is_some_and(|shader| shader.get_shader_uniform_list().iter_shared().any(is_pages))
}

pub fn shader_of(material: &Gd<Material>) -> Option<Gd<Shader>> {
    material.clone().try_cast::<ShaderMaterial>().ok()?.get_shader()
}

/// Why terrain cannot be drawn with this code, if it cannot.
pub fn obstacle(code: &str) -> Option<&'static str> {
    let shader = SplitShader::around("vertex", code);
    if !shader.mentions(r"shader_type\s+spatial") {
        Some("it has no spatial shader")
    } else {
        let takes_over = shader.mentions("world_vertex_coords|skip_vertex_transform");
        takes_over.then_some("terrain supports neither world_vertex_coords nor skip_vertex_transform")
    }
}

/// Takes preprocessed code and gives such. `None` if there is nothing to adapt, or no way to.
pub fn adapted(code: &str) -> Option<String> {
    let shader = SplitShader::around("vertex", code);
    if shader.mentions(PAGES_UNIFORM) || obstacle(code).is_some() {
        return None;
    }
    let own_light = if shader.mentions(r"void\s+light") { "\n#define STRATA_OWN_LIGHT" } else { "" };
    let color = if shader.mentions("COLOR") { "COLOR = strata_color;" } else { "" };
    let SplitShader { before, body, after } = shader;
    let code = format!("{before}void vertex() {{ STRATA_VERTEX; {color}{body}}}{after}");
    let SplitShader { before, body, after } = SplitShader::around("fragment", &code);
    let (head, before) = before.split_once(';')?;

    // Only the resource runs the preprocessor.
    let mut resource = Shader::new_gd();
    resource.set_code(&format!(
        "{head};{own_light}{INCLUDE}{before}void fragment() {{{body} STRATA_LIGHTING; }}{after}"
    ));
    Some(RenderingServer::singleton().shader_get_code(resource.get_rid()).to_string())
}
