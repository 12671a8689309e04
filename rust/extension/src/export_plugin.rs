//! What plugins that add files to an export have in common.

/// Implements `IEditorExportPlugin` with the given methods. gdext requires three more, which Godot calls only for a
/// plugin that offers to customise.
macro_rules! export_plugin_without_customizing {
    ($class:ident, $name:literal, { $($method:tt)+ }) => {
        #[godot_api]
        impl IEditorExportPlugin for $class {
            $($method)+

            fn get_name(&self) -> GString {
                $name.into()
            }

            fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
                None
            }

            fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
                None
            }

            fn get_customization_configuration_hash(&self) -> u64 {
                0
            }
        }
    };
}
pub(crate) use export_plugin_without_customizing;
