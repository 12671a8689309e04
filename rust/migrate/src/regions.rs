//! A save of `VoxelStreamRegionFiles`, in region format 3. Each file's header repeats what `meta.vxrm` says.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use glam::{I64Vec3, IVec3};

use crate::ImportError;
use crate::container::check_length;
use crate::source::{Entry, Index, Source, numbers_in, unreadable};

const PALETTE_BYTES: i64 = 256 * 4;

#[derive(Default)]
pub(crate) struct Regions {
    paths: Vec<PathBuf>,
    /// The size of a chunk and of a region, on which all files must agree.
    layout: Option<[u8; 4]>,
    last_opened: Option<(u32, File)>,
}

impl Regions {
    pub fn open(folder: &Path, index: &mut Index) -> Result<Self, ImportError> {
        if !folder.join("meta.vxrm").is_file() {
            return Err(ImportError::Foreign);
        }
        let (mut regions, folder) = (Self::default(), folder.join("regions").join("lod0"));
        if !folder.try_exists().map_err(unreadable(&folder))? {
            return Ok(regions);
        }
        for file in folder.read_dir().map_err(unreadable(&folder))? {
            let path = file.map_err(unreadable(&folder))?.path();
            if let Some(position) = position_of(&path).filter(|_| path.is_file()) {
                regions.list(&path, position, index)?;
                regions.paths.push(path);
            }
        }
        Ok(regions)
    }

    fn list(&mut self, path: &Path, position: I64Vec3, index: &mut Index) -> Result<(), ImportError> {
        let damaged = |flaw| Err(ImportError::Damaged(format!("{} {flaw}", path.display())));
        let mut file = BufReader::new(File::open(path).map_err(unreadable(path))?);
        let header: [u8; 20] = read_array(&mut file, path)?;
        let [b'V', b'X', b'R', b'_', version, exponent, x, y, z, .., sector_low, sector_high, palette] =
            header
        else {
            return damaged("is no region file");
        };
        let layout = [exponent, x, y, z];
        if version != 3 {
            return Err(ImportError::Unsupported(format!("region format version {version}")));
        } else if *self.layout.get_or_insert(layout) != layout {
            return damaged("has other sizes than the other regions");
        }
        index.set_edge(exponent.into())?;
        let size = I64Vec3::new(x.into(), y.into(), z.into());
        let sector_bytes = i64::from(u16::from_le_bytes([sector_low, sector_high]));
        if size.min_element() == 0 || sector_bytes == 0 || !matches!(palette, 0 | 255) {
            return damaged("has an invalid header");
        }
        let palette_bytes = if palette == 0 { 0 } else { PALETTE_BYTES };
        file.seek_relative(palette_bytes).map_err(unreadable(path))?;
        let first_sector = header.len() as i64 + palette_bytes + 4 * size.element_product();
        for slot in 0..size.element_product() {
            let sectors = i64::from(u32::from_le_bytes(read_array(&mut file, path)?));
            if sectors != 0 {
                let within = I64Vec3::new(slot / size.y % size.x, slot % size.y, slot / (size.y * size.x));
                let offset = first_sector + (sectors >> 8) * sector_bytes;
                index.add(position * size + within, self.paths.len() as u32, offset)?;
            }
        }
        Ok(())
    }
}

impl Source for Regions {
    fn read(&mut self, entry: &Entry) -> Result<Vec<u8>, ImportError> {
        let path = &self.paths[entry.file as usize];
        let (_, file) = match &mut self.last_opened {
            Some(opened) if opened.0 == entry.file => opened,
            other => other.insert((entry.file, File::open(path).map_err(unreadable(path))?)),
        };
        file.seek(SeekFrom::Start(entry.address as u64)).map_err(unreadable(path))?;
        let length = u32::from_le_bytes(read_array(file, path)?);
        let mut bytes = vec![0; check_length(length.into()).map_err(|flaw| entry.error(flaw))?];
        file.read_exact(&mut bytes).map_err(unreadable(path))?;
        Ok(bytes)
    }
}

/// In regions, from a name such as `r.1.-2.0.vxr`.
fn position_of(path: &Path) -> Option<I64Vec3> {
    let name = path.file_name()?.to_str()?.strip_prefix("r.")?.strip_suffix(".vxr")?;
    numbers_in(name, '.').map(|position| IVec3::from_array(position).as_i64vec3())
}

fn read_array<const N: usize>(file: &mut impl Read, path: &Path) -> Result<[u8; N], ImportError> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map_err(unreadable(path))?;
    Ok(bytes)
}
