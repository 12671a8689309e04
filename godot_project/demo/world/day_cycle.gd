extends DirectionalLight3D
## The sun by day and the moon by night, with the sky and the ambient light that go with them.
##
## The terrain takes its sky light from these, so nothing is meshed again as the day passes.

const SECONDS_PER_HOUR := 40.0
const HURRY_FACTOR := 60.0
## Keeps the sun from passing straight overhead, where it would light no wall.
const TILT := deg_to_rad(32.0)
const SUN := Color(1.0, 0.95, 0.85)
const LOW_SUN := Color(1.0, 0.55, 0.28)
const MOON := Color(0.6, 0.72, 1.0)
const DAY_AMBIENT := Color(0.8, 0.83, 0.88)
const NIGHT_AMBIENT := Color(0.27, 0.31, 0.44)
const SUN_ENERGY := 1.1
const MOON_ENERGY := 0.14

@export var environment: Environment
@export_range(0.0, 24.0) var hour := 10.0


func _ready() -> void:
	update_light()


func _process(delta: float) -> void:
	var speed := HURRY_FACTOR if Input.is_action_pressed(&"hurry_time") else 1.0
	hour = fposmod(hour + delta * speed / SECONDS_PER_HOUR, 24.0)
	update_light()


func update_light() -> void:
	var to_sun := Vector3.DOWN.rotated(Vector3.BACK, TAU * hour / 24.0).rotated(Vector3.RIGHT, TILT)
	var is_day := to_sun.y > 0.0
	var daylight := smoothstep(-0.2, 0.25, to_sun.y)
	basis = Basis.looking_at(-to_sun if is_day else to_sun)
	light_color = LOW_SUN.lerp(SUN, smoothstep(0.05, 0.45, to_sun.y)) if is_day else MOON
	# Both fade out at the horizon, where one takes over from the other.
	light_energy = (SUN_ENERGY if is_day else MOON_ENERGY) * smoothstep(0.0, 0.15, absf(to_sun.y))
	environment.ambient_light_color = NIGHT_AMBIENT.lerp(DAY_AMBIENT, daylight)
	environment.fog_light_energy = lerpf(0.06, 1.0, daylight)
	var sky := environment.sky.sky_material as ShaderMaterial
	sky.set_shader_parameter(&"to_sun", to_sun)
	sky.set_shader_parameter(&"daylight", daylight)
