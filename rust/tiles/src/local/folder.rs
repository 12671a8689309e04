//! A file for each tile.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use crate::files::if_found;
use crate::key::MAX_ZOOM;
use crate::location::folder_of;
use crate::payload::MAX_TILE_BYTES;
use crate::template::Template;
use crate::tilejson::{TileSet, parse_json};
use crate::{Files, Info, TileError, TileKey};

/// All that an export keeps of a picture, unless it is told otherwise.
const IMPORT: &str = ".import";
/// What Godot, GDAL and downloads leave beside a tile.
const SIDECARS: [&str; 7] = [".uid", ".xml", ".pgw", ".json", ".tmp", ".part", ".bak"];

pub struct Folder {
    pub info: Arc<Info>,
    files: Arc<dyn Files>,
    /// The folder that holds the zooms.
    root: String,
    names: Names,
}

enum Names {
    Template(Template),
    /// `z/x/y` with any ending. The one that was seen last is tried first.
    AnyEnding(Mutex<String>),
}

impl Folder {
    pub fn open(root: &str, files: &Arc<dyn Files>) -> Result<Self, TileError> {
        let root = if root.ends_with(['/', '\\']) { root.into() } else { format!("{root}/") };
        // Tippecanoe and tilemaker write this file.
        let metadata = files.read_whole(&format!("{root}metadata.json"), MAX_TILE_BYTES)?;
        let info =
            Info::from_metadata(&metadata.and_then(|bytes| parse_json(bytes).ok()).unwrap_or_default());
        let has_columns = |zoom: &u8| {
            let columns = files.list(&format!("{root}{zoom}")).unwrap_or_default();
            columns.iter().any(|name| name.parse::<u32>().is_ok())
        };
        let info = info.with_zooms((0..=MAX_ZOOM).filter(has_columns)).ok_or_else(|| {
            let names = files.list(&root).unwrap_or_default();
            TileError::permanent(
                match names.iter().find(|name| name.ends_with("tiles") && name.contains('.')) {
                    Some(archive) => {
                        format!("the folder holds no z/x/y tiles; to use {archive}, name that file")
                    }
                    None => "the folder holds no z/x/y tiles, such as 14/8297/5634.pbf".into(),
                },
            )
        })?;
        Ok(Self {
            info: Arc::new(info),
            files: files.clone(),
            root,
            names: Names::AnyEnding(Mutex::default()),
        })
    }

    pub fn with_template(set: TileSet, files: &Arc<dyn Files>) -> Result<Self, TileError> {
        let text = set.template.text();
        let (before, after) = text.split_once("{z}").unwrap_or((text, ""));
        let root = folder_of(before).to_owned();
        let listed = if root.is_empty() { "." } else { &root };
        let names = if_found(files.list(listed))?.unwrap_or_default();
        // A name starts with the zoom, and with what the template has around it.
        let after = after.split(['{', '/', '\\']).next().unwrap_or_default();
        let zoom_of = |name: &String| {
            let name = name.strip_prefix(&before[root.len()..])?;
            let (digits, rest) =
                name.split_at(name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len()));
            digits.parse().ok().filter(|zoom| *zoom <= MAX_ZOOM && rest.starts_with(after))
        };
        // The files know better than a document that was written for the whole planet.
        let stated = if set.info.is_guess { 0..=MAX_ZOOM } else { set.info.min_zoom..=set.info.max_zoom };
        let zooms = names.iter().filter_map(zoom_of).filter(|zoom| stated.contains(zoom));
        let info = Info { is_guess: false, ..set.info }
            .with_zooms(zooms)
            .ok_or_else(|| TileError::permanent(format_args!("there are no such tiles in {listed}")))?;
        Ok(Self { info: Arc::new(info), files: files.clone(), root, names: Names::Template(set.template) })
    }

    pub fn read(&self, key: TileKey) -> Result<Option<Bytes>, TileError> {
        let read = |path: String| match self.files.read_whole(&path, MAX_TILE_BYTES)? {
            None if self.files.read(&format!("{path}{IMPORT}"), 0, 0).is_ok() => Err(TileError::permanent(
                "the export holds only Godot's import of it; import the tiles as \"Keep File\"",
            )),
            bytes => Ok(bytes),
        };
        let bytes = match &self.names {
            Names::Template(template) => read(template.fill(key))?,
            Names::AnyEnding(last) => {
                let tried = last.lock().clone();
                match read(format!("{}{key}{tried}", self.root))? {
                    None if let Some(ending) = self.find_ending(key)? => {
                        last.lock().clone_from(&ending);
                        read(format!("{}{key}{ending}", self.root))?
                    }
                    bytes => bytes,
                }
            }
        };
        // An unplugged drive must not turn the world into empty land.
        if bytes.is_none() && !self.root.is_empty() && !self.files.is_folder(&self.root) {
            return Err(TileError::temporary("the folder is gone"));
        }
        Ok(bytes)
    }

    fn find_ending(&self, key: TileKey) -> Result<Option<String>, TileError> {
        let names = if_found(self.files.list(&format!("{}{}/{}", self.root, key.z, key.x)))?;
        let row = key.y.to_string();
        let endings = names.iter().flatten().filter_map(|name| name.strip_prefix(&row));
        let is_tile = |ending: &&str| {
            (ending.is_empty() || ending.starts_with(['.', '@']))
                && !SIDECARS.iter().any(|sidecar| ending.ends_with(sidecar))
        };
        Ok(endings.map(|ending| ending.trim_suffix(IMPORT)).filter(is_tile).min().map(str::to_owned))
    }
}
