//! Users' text in messages, which must neither flood a terminal nor steer it.

use std::fmt;

/// The start of a user's text. It prints in quotes, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt(pub String);

impl Excerpt {
    const MOST_CHARACTERS: usize = 60;
    const MOST_LISTED: usize = 12;

    pub fn of(text: &str) -> Self {
        match text.char_indices().nth(Self::MOST_CHARACTERS) {
            Some((end, _)) => Self(format!("{}...", &text[..end])),
            None => Self(text.into()),
        }
    }

    /// The first few of `texts`, with commas between them.
    pub fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let mut quoted = texts.into_iter().map(|text| Self::of(text.as_ref()).to_string());
        let mut listed: Vec<String> = quoted.by_ref().take(Self::MOST_LISTED).collect();
        listed.extend(quoted.next().map(|_| "...".into()));
        listed.join(", ")
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}
