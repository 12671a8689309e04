//! Turns map tiles into voxels.
