//! Scenes, timing and reports. Knows neither planetree nor its peers.
//!
//! A [`plan`] lists [`cell`]s. A [`race`] runs each [`contender`] of a cell in a process of its
//! own, compares their [`answer`]s and returns [`results`], which [`report`] turns into tables.

pub mod answer;
pub mod cell;
pub mod contender;
pub mod geometry;
pub mod heap;
mod job;
pub mod motion;
pub mod plan;
pub mod probes;
pub mod race;
mod random;
pub mod report;
pub mod results;
pub mod scene;
pub mod stats;
mod worker;
