//! A text format and a binary one, and damage to them.

use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Postcard,
}

impl Format {
    pub const BOTH: [Self; 2] = [Self::Json, Self::Postcard];

    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
        }
    }

    pub fn load<T: DeserializeOwned>(self, bytes: &[u8]) -> Option<T> {
        match self {
            Self::Json => serde_json::from_slice(bytes).ok(),
            Self::Postcard => postcard::from_bytes(bytes).ok(),
        }
    }

    pub fn reloaded<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        let bytes = self.save(value);
        let loaded = self.load(&bytes).unwrap();
        assert!(self.save(&loaded) == bytes, "saving again gives other bytes");
        loaded
    }

    /// Changes one to three bytes. In JSON they are digits, so that most of the results parse.
    fn damage(self, bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
        let mut damaged = bytes.to_vec();
        let is_target = |&at: &usize| matches!(self, Self::Postcard) || bytes[at].is_ascii_digit();
        // The digits of long fractions matter little, and would take most of the draws.
        let is_short =
            |&at: &usize| !bytes[at.saturating_sub(2)..at].iter().all(u8::is_ascii_digit);
        let targets: Vec<_> = (0..bytes.len()).filter(is_target).filter(is_short).collect();
        for _ in 0..rng.u32(1..=3) {
            damaged[*rng.choice(&targets).unwrap()] = match self {
                Self::Json => rng.u8(b'0'..=b'9'),
                Self::Postcard => rng.u8(..) >> rng.u32(..8),
            };
        }
        damaged
    }
}

pub fn assert_damage_is_refused_or_harmless<T: Serialize + DeserializeOwned>(
    value: &T,
    check: fn(T),
) {
    let mut rng = Rng::with_seed(1);
    for format in Format::BOTH {
        let bytes = format.save(value);
        assert!((0..bytes.len()).all(|len| format.load::<T>(&bytes[..len]).is_none()));
        let loaded = (0..3000).filter_map(|_| format.load(&format.damage(&bytes, &mut rng)));
        let accepted = loaded.map(check).count();
        assert!((100..2900).contains(&accepted), "both outcomes are tried: {accepted}");
    }
}
