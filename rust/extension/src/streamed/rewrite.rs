//! Makes any spatial shader pull its vertices from pages, and works out how its pages may be culled.

use crate::render::shader_text::{SplitShader, regex};

const FUNCTIONS: &str = include_str!("pull.gdshaderinc");

// The strip has one vertex more than a page. Starting it one later turns a mirrored page's triangles round.
const INDEX: &str = "int strata_index = clamp(VERTEX_ID - int(INSTANCE_CUSTOM.w + 0.5), 0, 63);";
// For a mirrored mesh the engine swaps the culled side and not the front, which shows where back faces are lit.
const TWO_SIDED_INDEX: &str = "int strata_index = min(VERTEX_ID, 63);";
const FLIP_MIRRORED_NORMAL: &str = "\nNORMAL *= 1.0 - 2.0 * INSTANCE_CUSTOM.w;\n";

const PULL: &str = "
	uvec4 strata_second = strata_texel(INSTANCE_CUSTOM, 3 * strata_index + 1);
	VERTEX = vec3(strata_floats(strata_texel(INSTANCE_CUSTOM, 3 * strata_index)), strata_floats(strata_second).x);
	NORMAL = strata_direction(vec2(strata_second.zw) / 65535.0 * 2.0 - 1.0);
	mat3 strata_normals = strata_normal_matrix(mat3(MODEL_MATRIX));
	MODELVIEW_NORMAL_MATRIX = mat3(VIEW_MATRIX) * strata_normals;
";
const PULL_UV: &str = "UV = strata_floats(strata_texel(INSTANCE_CUSTOM, 3 * strata_index + 2));\n";
const PULL_TANGENT: &str = "
	vec4 strata_signed = strata_tangent(INSTANCE_CUSTOM, strata_index);
	TANGENT = strata_signed.xyz;
	BINORMAL = normalize(cross(NORMAL, TANGENT) * strata_signed.w);
";

/// After `vertex()` the engine describes the `MultiMesh` and not its instance. Each of these replaces a built-in
/// there, with one of [`VARYINGS`].
const STAND_INS: [(&str, &str); 4] = [
    ("MODEL_MATRIX", "strata_model"),
    ("MODEL_NORMAL_MATRIX", "strata_normal_matrix(mat3(strata_model))"),
    ("NODE_POSITION_WORLD", "strata_origin"),
    ("NODE_POSITION_VIEW", "(VIEW_MATRIX * vec4(strata_origin, 1.0)).xyz"),
];
/// Type, name and value.
const VARYINGS: [(&str, &str, &str); 2] =
    [("mat4", "strata_model", "MODEL_MATRIX"), ("vec3", "strata_origin", "MODEL_MATRIX[3].xyz")];

/// How `STRATA_VERTEX` in `terrain.gdshaderinc` begins.
const UNPACKING: &str =
    r"^\s*StrataVertex strata_vertex = strata_unpack\([^;]*;\s*VERTEX = strata_vertex\.position;";

bitflags::bitflags! {
    /// What a material allows. `cull.glsl` has the same bits.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Culling: u32 {
        const KEEPS_BOUNDS = 0x100;
        const CULLS_BACK = 0x200;
        const OCCLUDES = 0x400;
        const OCCLUDABLE = 0x800;
    }
}

/// A preprocessed shader, split around the body of its `vertex()`.
pub struct Shader(SplitShader);

impl Shader {
    pub fn parse(code: &str) -> Self {
        Self(SplitShader::around("vertex", code))
    }

    pub fn is_spatial(&self) -> bool {
        self.0.mentions(r"shader_type\s+spatial")
    }

    /// Attributes that the shader never uses are not pulled, since each costs a varying.
    pub fn pulling_from_pages(&self) -> String {
        let has_tangents = self.0.mentions(r"TANGENT|BINORMAL|\w*NORMAL_MAP|ANISOTROPY\w*");
        let in_world = self.0.mentions("world_vertex_coords") && !self.0.mentions("skip_vertex_transform");
        let parts = [
            (true, if self.0.mentions("cull_disabled") { TWO_SIDED_INDEX } else { INDEX }),
            (true, PULL),
            (self.0.mentions("UV"), PULL_UV),
            (has_tangents, PULL_TANGENT),
            (self.0.mentions("COLOR"), "COLOR = vec4(1.0);\n"),
            (
                in_world,
                "VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;\nNORMAL = strata_normals * NORMAL;\n",
            ),
            (
                in_world && has_tangents,
                "TANGENT = strata_normals * TANGENT;\nBINORMAL = strata_normals * BINORMAL;\n",
            ),
        ];
        let mut prologue: String =
            parts.into_iter().filter_map(|(is_needed, part)| is_needed.then_some(part)).collect();
        let body = regex(r"\bMODEL_NORMAL_MATRIX\b").replace_all(&self.0.body, "strata_normals");
        let body = regex(r"\bINSTANCE_CUSTOM\b").replace_all(&body, "vec4(0.0)");
        let body = regex(r"\bINSTANCE_ID\b").replace_all(&body, "0");
        let epilogue = if self.0.mentions("cull_front") { FLIP_MIRRORED_NORMAL } else { "" };
        let [before, after] = [&self.0.before, &self.0.after].map(|part| {
            STAND_INS.iter().fold(part.clone(), |part, (built_in, stand_in)| {
                regex(&format!(r"\b{built_in}\b")).replace_all(&part, *stand_in).into_owned()
            })
        });
        let mut declarations = FUNCTIONS.to_owned();
        for (kind, name, value) in VARYINGS {
            if before.contains(name) || after.contains(name) {
                declarations += &format!("varying flat highp {kind} {name};\n");
                prologue += &format!("{name} = {value};\n");
            }
        }
        // The pages' sampler must stay the first: Compatibility's shader cache does not notice a change of order.
        let (head, before) = before.split_once(';').unwrap_or_default();
        format!("{head};{declarations}{before}void vertex() {{{prologue}{body}{epilogue}}}{after}")
    }

    /// Whether it begins with `STRATA_VERTEX`, and then leaves the quads in place and without gaps.
    pub fn draws_solid_terrain(mut self) -> bool {
        let unpacking = regex(UNPACKING);
        let Some(found) = unpacking.find(&self.0.body) else { return false };
        self.0.body = self.0.body[found.end()..].into();
        self.culling().contains(Culling::OCCLUDES)
    }

    /// Errs towards drawing too much.
    pub fn culling(&self) -> Culling {
        let placing = r"\b(?:VERTEX|POSITION|MODELVIEW_MATRIX|PROJECTION_MATRIX|Z_CLIP_SCALE|POINT_SIZE)\b";
        let assigns = regex(&format!(r"{placing}(?:\s*\.\s*\w+|\s*\[[^\]]*\])*\s*(?:[-+*/]?=[^=]|\+\+|--)"));
        let moves = assigns.is_match(&self.0.body)
            || (self.0.mentions("out|inout") && regex(placing).is_match(&self.0.body))
            || self.0.mentions("skip_vertex_transform");
        let own_depth = self.0.mentions("DEPTH|depth_test_disabled|depth_test_inverted|stencil_mode");
        let has_gaps = self.0.mentions(
            r"ALPHA\w*|discard|blend_add|blend_sub|blend_mul|blend_premul_alpha|depth_draw_never|wireframe|cull_front|hint_(?:screen|depth|normal_roughness)_texture",
        );
        let mut culling = Culling::empty();
        culling.set(Culling::KEEPS_BOUNDS, !moves);
        culling.set(Culling::CULLS_BACK, !moves && !self.0.mentions("cull_front|cull_disabled|wireframe"));
        culling.set(Culling::OCCLUDES, !moves && !own_depth && !has_gaps);
        culling.set(Culling::OCCLUDABLE, !moves && !own_depth);
        culling
    }
}
