//! Results as text and pictures.

pub mod chart;
pub mod markdown;
pub mod tables;
