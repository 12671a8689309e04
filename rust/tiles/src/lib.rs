//! Fetches, caches and decodes map tiles.
