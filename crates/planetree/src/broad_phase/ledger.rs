//! The current pairs. Steps only note what changed; the sorted list is made when it is asked for.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::ProxyId;
use crate::sort::sort_pairs;

#[derive(Default)]
pub struct Ledger {
    book: Mutex<Book>,
    current: OnceLock<Vec<(ProxyId, ProxyId)>>,
    pub len: usize,
}

#[derive(Default)]
struct Book {
    /// The pairs at some earlier step, sorted.
    settled: Vec<u64>,
    /// A key for each time that a pair began or ended since.
    toggles: Vec<u64>,
    spare_keys: Vec<u64>,
    spare_ids: Vec<(ProxyId, ProxyId)>,
}

impl Book {
    fn settle(&mut self) {
        if self.toggles.is_empty() {
            return;
        }
        sort_pairs(&mut self.toggles, &mut self.spare_keys);
        let merged = &mut self.spare_keys;
        merged.clear();
        let mut settled = self.settled.iter().copied().peekable();
        for toggle in self.toggles.drain(..) {
            while let Some(key) = settled.next_if(|&key| key <= toggle) {
                merged.push(key);
            }
            if merged.pop_if(|last| *last == toggle).is_none() {
                merged.push(toggle);
            }
        }
        merged.extend(settled);
        std::mem::swap(&mut self.settled, merged);
    }
}

impl Ledger {
    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The book, for a change to the pairs.
    #[inline]
    fn book_mut(&mut self) -> &mut Book {
        let book = self.book.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(ids) = self.current.take() {
            book.spare_ids = ids;
        }
        book
    }

    #[inline]
    pub fn record(&mut self, began: &[u64], ended: &[u64]) {
        if began.is_empty() && ended.is_empty() {
            return;
        }
        self.len = self.len + began.len() - ended.len();
        let book = self.book_mut();
        book.toggles.extend_from_slice(began);
        book.toggles.extend_from_slice(ended);
        if book.toggles.len() > book.settled.len() + 1024 {
            book.settle();
        }
    }

    /// Makes `pairs`, which are sorted, the current ones, and gives the former ones, sorted.
    pub fn replace(&mut self, pairs: &[u64], former: &mut Vec<u64>) {
        self.len = pairs.len();
        let book = self.book_mut();
        book.settle();
        std::mem::swap(&mut book.settled, former);
        book.settled.clear();
        book.settled.extend_from_slice(pairs);
    }

    pub fn pairs(&self, ids_of: impl Fn(u64) -> (ProxyId, ProxyId)) -> &[(ProxyId, ProxyId)] {
        self.current.get_or_init(|| {
            let mut book = self.book();
            book.settle();
            let mut ids = std::mem::take(&mut book.spare_ids);
            ids.clear();
            ids.extend(book.settled.iter().map(|&key| ids_of(key)));
            ids
        })
    }
}

impl Clone for Ledger {
    fn clone(&self) -> Self {
        let book = self.book();
        let book = Book {
            settled: book.settled.clone(),
            toggles: book.toggles.clone(),
            ..Book::default()
        };
        Self { book: Mutex::new(book), current: OnceLock::new(), len: self.len }
    }
}
