//! The pairs whose envelopes touch, in order, each with the manifolds last found for it.
//!
//! They are kept in blocks, so that a step rewrites only the blocks that hold a change, and threads
//! can take a block each.

use crate::tree::slots::pair_key;
use crate::{ColliderId, Manifold, Vector, threads};

/// Two colliders, the lower id first.
pub type Ids = (ColliderId, ColliderId);

/// The pairs in a block when it is made. It is split once it has twice as many.
const BLOCK: usize = 64;

/// Knows the colliders, as the table does not.
pub trait Judge<V>: Sync {
    /// Whether what was last found for the pair still holds.
    fn is_unchanged(&self, ids: Ids) -> bool;
    /// Whether the two touch. Adds their manifolds to `found`.
    fn touches(&self, ids: Ids, found: &mut Vec<Manifold<V>>) -> bool;
}

#[derive(Clone, Copy)]
struct Pair {
    ids: Ids,
    /// Its part of the block's manifolds.
    start: u32,
    end: u32,
    touches: bool,
    /// The envelopes have parted, so the next refresh drops it.
    is_over: bool,
}

#[derive(Clone)]
struct Block<V> {
    pairs: Vec<Pair>,
    manifolds: Vec<Manifold<V>>,
    is_stale: bool,
    /// The pairs that the last refresh changed, and whether they now touch.
    news: Vec<(Ids, bool)>,
}

#[derive(Clone)]
pub struct Table<V> {
    blocks: Vec<Block<V>>,
    /// The least key that belongs in each block but the first.
    fences: Vec<u64>,
    /// Whether a block has grown too large or run empty.
    is_uneven: bool,
}

/// An index is not used again before its pairs have ended, so the generations can be left out.
#[inline(always)]
fn key((a, b): Ids) -> u64 {
    pair_key(a.entry, b.entry)
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { blocks: Vec::new(), fences: Vec::new(), is_uneven: false }
    }
}

impl<V: Vector> Table<V> {
    /// Adds a pair unless it is there. For a linear cost, add many in order.
    #[inline]
    pub fn insert(&mut self, ids: Ids, touches: bool) {
        let block = self.disturb(ids);
        if let Err(position) = block.find(ids) {
            block.pairs.insert(position, Pair { ids, start: 0, end: 0, touches, is_over: false });
            self.is_uneven |= block.pairs.len() > 2 * BLOCK;
        }
    }

    /// Has the next refresh drop a pair.
    #[inline]
    pub fn retire(&mut self, ids: Ids) {
        let block = self.disturb(ids);
        if let Ok(position) = block.find(ids) {
            block.pairs[position].is_over = true;
        }
    }

    /// Has the next refresh look at a pair.
    pub fn revisit(&mut self, ids: Ids) {
        self.disturb(ids);
    }

    pub fn revisit_all(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.is_stale = true);
    }

    /// Judges the pairs anew, and tells `report`, in order, which began or ceased to touch.
    pub fn refresh(&mut self, judge: &impl Judge<V>, mut report: impl FnMut(Ids, bool)) {
        if std::mem::take(&mut self.is_uneven) {
            self.even_out();
        }
        let stale = self.blocks.iter().filter(|block| block.is_stale).count();
        threads::for_each(threads::count_for(stale, 8), &mut self.blocks, |_, block| {
            if std::mem::take(&mut block.is_stale) {
                block.refresh(judge);
            }
        });
        let is_split = self.blocks.len() > 1;
        for block in &mut self.blocks {
            block.news.drain(..).for_each(|(ids, touches)| report(ids, touches));
            self.is_uneven |= is_split && block.pairs.is_empty();
        }
    }

    /// The pairs that touch, in order, with their manifolds.
    pub fn touching(&self) -> impl Iterator<Item = (Ids, &[Manifold<V>])> {
        self.blocks.iter().flat_map(|block| {
            let touching = block.pairs.iter().filter(|pair| pair.touches);
            touching.map(|pair| (pair.ids, block.manifolds_of(pair)))
        })
    }

    /// The manifolds of a pair: none unless it is in contact.
    pub fn manifolds(&self, ids: Ids) -> &[Manifold<V>] {
        let Some(block) = self.blocks.get(self.block_of(ids)) else { return &[] };
        let pair = block.find(ids).ok().map(|position| &block.pairs[position]);
        pair.filter(|pair| pair.ids == ids).map_or(&[], |pair| block.manifolds_of(pair))
    }

    #[inline(always)]
    fn block_of(&self, ids: Ids) -> usize {
        self.fences.partition_point(|&fence| fence <= key(ids))
    }

    #[inline(always)]
    fn disturb(&mut self, ids: Ids) -> &mut Block<V> {
        if self.blocks.is_empty() {
            self.blocks.push(Block::new());
        }
        let position = self.block_of(ids);
        let block = &mut self.blocks[position];
        block.is_stale = true;
        block
    }

    /// Splits large blocks and joins small ones.
    fn even_out(&mut self) {
        let mut even: Vec<Block<V>> = Vec::with_capacity(self.blocks.len() + 1);
        for block in self.blocks.drain(..).filter(|block| !block.pairs.is_empty()) {
            match even.last_mut() {
                Some(last) if last.pairs.len() + block.pairs.len() <= BLOCK => {
                    last.append(&block, &block.pairs);
                }
                _ if block.pairs.len() <= 2 * BLOCK => even.push(block),
                _ => even.extend(block.pairs.chunks(BLOCK).map(|pairs| {
                    let mut part = Block::new();
                    part.append(&block, pairs);
                    part
                })),
            }
        }
        self.fences.clear();
        self.fences.extend(even.iter().skip(1).map(|block| key(block.pairs[0].ids)));
        self.blocks = even;
    }
}

impl<V: Vector> Block<V> {
    fn new() -> Self {
        Self { pairs: Vec::new(), manifolds: Vec::new(), is_stale: false, news: Vec::new() }
    }

    #[inline(always)]
    fn find(&self, ids: Ids) -> Result<usize, usize> {
        self.pairs.binary_search_by_key(&key(ids), |pair| key(pair.ids))
    }

    #[inline(always)]
    fn manifolds_of(&self, pair: &Pair) -> &[Manifold<V>] {
        &self.manifolds[pair.start as usize..pair.end as usize]
    }

    /// Copies in some of the pairs of `source`.
    fn append(&mut self, source: &Self, pairs: &[Pair]) {
        self.is_stale |= source.is_stale;
        for pair in pairs {
            let start = self.manifolds.len() as u32;
            self.manifolds.extend_from_slice(source.manifolds_of(pair));
            self.pairs.push(Pair { start, end: self.manifolds.len() as u32, ..*pair });
        }
    }

    fn refresh(&mut self, judge: &impl Judge<V>) {
        let Self { pairs, manifolds, news, .. } = self;
        if !pairs.iter().any(|pair| pair.touches && judge.is_unchanged(pair.ids)) {
            manifolds.clear();
        }
        // The new manifolds go after the old, which are dropped at the end.
        let old = manifolds.len();
        pairs.retain_mut(|pair| {
            let start = manifolds.len();
            if pair.is_over || !judge.is_unchanged(pair.ids) {
                let touches = !pair.is_over && judge.touches(pair.ids, manifolds);
                if std::mem::replace(&mut pair.touches, touches) != touches {
                    news.push((pair.ids, touches));
                }
            } else if pair.touches {
                manifolds.extend_from_within(pair.start as usize..pair.end as usize);
            }
            (pair.start, pair.end) = ((start - old) as u32, (manifolds.len() - old) as u32);
            !pair.is_over
        });
        manifolds.drain(..old);
    }
}
