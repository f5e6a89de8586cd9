//! What each entry is, and which entries need attention.

use super::{Layers, Motion};
use crate::tree::hierarchy::set_growing;

/// Its candidate pairs are kept, and retested in each step.
pub const AWAKE: u8 = 1;
/// Its lane, layers or existence changed since the last step, so its candidates are out of date.
/// It is awake too.
pub const DIRTY: u8 = 2;
/// Asleep, and about to be woken.
pub const WAKING: u8 = 4;
pub const FIXED: u8 = 8;
/// The user's predicate is to be asked about its pairs again. It is dirty too.
pub const REFILTER: u8 = 16;
pub const HALF_SPACE: u8 = 32;

#[derive(Clone, Default)]
pub struct Roster {
    pub flags: Vec<u8>,
    /// Missing ones are [`Layers::ALL`].
    layers: Vec<Layers>,
    /// The entries with each flag. A removed entry stays awake until it would have dozed off.
    pub awake: Vec<u32>,
    pub dirty: Vec<u32>,
}

impl Roster {
    /// Enters a new box or half-space, awake and dirty.
    pub fn enrol(&mut self, entry: u32, motion: Motion, layers: Layers) {
        let was_awake = self.flags.get(entry as usize).is_some_and(|flags| flags & AWAKE != 0);
        if !was_awake {
            self.awake.push(entry);
        }
        set_growing(&mut self.flags, entry as usize, AWAKE, 0);
        self.set_motion(entry, motion);
        self.set_layers(entry, layers);
        self.mark_dirty(entry);
    }

    #[inline(always)]
    pub fn has(&self, entry: u32, flag: u8) -> bool {
        self.flags[entry as usize] & flag != 0
    }

    /// The flags that either entry has.
    #[inline(always)]
    pub fn either(&self, a: u32, b: u32) -> u8 {
        self.flags[a as usize] | self.flags[b as usize]
    }

    #[inline(always)]
    pub fn mark_dirty(&mut self, entry: u32) {
        if !self.has(entry, DIRTY) {
            self.flags[entry as usize] |= DIRTY;
            self.dirty.push(entry);
        }
    }

    /// Marks all that are awake.
    pub fn mark_all_dirty(&mut self) {
        if self.dirty.len() < self.awake.len() {
            self.awake.iter().for_each(|&entry| self.flags[entry as usize] |= DIRTY);
            self.dirty.clone_from(&self.awake);
        }
    }

    #[inline(always)]
    pub fn clean(&mut self) {
        for entry in self.dirty.drain(..) {
            self.flags[entry as usize] &= !(DIRTY | REFILTER);
        }
    }

    pub fn motion(&self, entry: u32) -> Motion {
        if self.has(entry, FIXED) { Motion::Fixed } else { Motion::Moving }
    }

    pub fn set_motion(&mut self, entry: u32, motion: Motion) {
        let flags = &mut self.flags[entry as usize];
        *flags = if motion == Motion::Fixed { *flags | FIXED } else { *flags & !FIXED };
    }

    #[inline(always)]
    pub fn layers(&self, entry: u32) -> Layers {
        self.layers.get(entry as usize).copied().unwrap_or(Layers::ALL)
    }

    pub fn set_layers(&mut self, entry: u32, layers: Layers) {
        if layers != self.layers(entry) {
            set_growing(&mut self.layers, entry as usize, layers, Layers::ALL);
        }
    }

    /// Whether the two may pair, either has a `sought` flag, and neither a `shunned` one.
    #[inline(always)]
    pub fn may_pair(&self, a: u32, b: u32, sought: u8, shunned: u8) -> bool {
        let flags = [self.flags[a as usize], self.flags[b as usize]];
        let (either, both) = (flags[0] | flags[1], flags[0] & flags[1]);
        (either & sought != 0)
            & (either & shunned | both & FIXED == 0)
            & (self.layers.is_empty() || self.layers(a).meets(self.layers(b)))
    }
}
