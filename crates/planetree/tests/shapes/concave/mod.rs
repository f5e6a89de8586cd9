//! Meshes, polylines, height fields and compounds.

mod building;
mod casts;
mod contacts;
mod depths;
mod models;
mod properties;
mod rays;
