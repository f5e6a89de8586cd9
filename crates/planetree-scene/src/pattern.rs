//! Picks objects by name.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use crate::Object;

/// A name, a glob such as `wall_*` or `bolt[0-9]?`, or `#` and an index. Letter case counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    text: String,
    /// `None` if the text is no glob, as `door[left` is not. It is still a name.
    glob: Option<glob::Pattern>,
    index: Option<usize>,
}

impl Pattern {
    /// Any text is a pattern.
    pub fn new(text: &str) -> Self {
        let index = text.strip_prefix('#').and_then(|digits| digits.parse().ok());
        Self { text: text.to_owned(), glob: glob::Pattern::new(text).ok(), index }
    }

    /// Whether it picks `object`.
    pub fn matches(&self, object: &Object) -> bool {
        self.index == Some(object.index)
            || *self.text == *object.name
            || self.glob.as_ref().is_some_and(|glob| glob.matches(&object.name))
    }

    pub(crate) fn any_matches(patterns: &[Self], object: &Object) -> bool {
        patterns.iter().any(|pattern| pattern.matches(object))
    }
}

impl FromStr for Pattern {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::new(text))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
