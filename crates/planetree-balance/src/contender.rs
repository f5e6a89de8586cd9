//! The trees that are compared, and their names.

use std::fmt;

use planetree_classic::{Insertion, Pick, Settings, Upkeep};
use serde::Serialize;

/// The two ways to pick a leaf for reinsertion.
pub(crate) const PICKS: [Pick; 2] = [Pick::Random { seed: 4 }, Pick::Counter];

/// A kind of tree. It prints as `insertion + upkeep`, with the name of its preset if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "Names")]
pub enum Contender {
    /// A binary tree of `planetree_classic`.
    Classic(Insertion, Upkeep),
    /// `planetree`'s own wide tree.
    Planetree,
}

#[derive(Serialize)]
struct Names {
    insertion: &'static str,
    upkeep: &'static str,
    variant: Option<&'static str>,
    preset: Option<&'static str>,
}

impl Contender {
    /// Every combination of insertion and upkeep, then `planetree`.
    pub(crate) fn all(reinsertions: u32) -> Vec<Self> {
        let [random, counter] = PICKS.map(|pick| Upkeep::Reinsert { per_step: reinsertions, pick });
        let upkeeps = [Upkeep::None, Upkeep::Avl, Upkeep::AvlOnce, Upkeep::Area, random, counter];
        [Insertion::SurfaceArea, Insertion::Manhattan]
            .into_iter()
            .flat_map(|insertion| upkeeps.map(|upkeep| Self::Classic(insertion, upkeep)))
            .chain([Self::Planetree])
            .collect()
    }

    /// The binary tree with the same insertion and no upkeep, unless this is that tree.
    pub fn baseline(self) -> Option<Self> {
        match self {
            Self::Classic(_, Upkeep::None) => None,
            Self::Classic(insertion, _) => Some(Self::Classic(insertion, Upkeep::None)),
            Self::Planetree => Some(Self::Classic(Insertion::SurfaceArea, Upkeep::None)),
        }
    }
}

impl From<Settings> for Contender {
    fn from(settings: Settings) -> Self {
        Self::Classic(settings.insertion, settings.upkeep)
    }
}

impl From<Contender> for Names {
    fn from(tree: Contender) -> Self {
        let Contender::Classic(insertion, upkeep) = tree else {
            return Self { insertion: "area", upkeep: "planetree", variant: None, preset: None };
        };
        let insertion = match insertion {
            Insertion::SurfaceArea => "area",
            Insertion::Manhattan => "manhattan",
        };
        let (upkeep, variant) = match upkeep {
            Upkeep::None => ("none", None),
            Upkeep::Avl => ("avl", None),
            Upkeep::AvlOnce => ("avl", Some("once")),
            Upkeep::Area => ("area", None),
            Upkeep::Reinsert { pick, .. } => ("reinsert", Some(pick_name(pick))),
        };
        let presets = [(Settings::BOX2D, "Box2D"), (Settings::BULLET, "Bullet")];
        let preset = presets.into_iter().find(|&(settings, _)| tree == settings.into());
        Self { insertion, upkeep, variant, preset: preset.map(|(_, name)| name) }
    }
}

pub(crate) fn pick_name(pick: Pick) -> &'static str {
    match pick {
        Pick::Random { .. } => "random",
        Pick::Counter => "counter",
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Names { insertion, upkeep, variant, preset } = (*self).into();
        if *self == Self::Planetree {
            return f.pad(upkeep);
        }
        let variant = variant.map(|variant| format!(" {variant}")).unwrap_or_default();
        let preset = preset.map(|preset| format!(" ({preset})")).unwrap_or_default();
        f.pad(&format!("{insertion} + {upkeep}{variant}{preset}"))
    }
}
