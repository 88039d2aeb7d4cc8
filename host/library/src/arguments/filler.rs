//! Filling in a request from named values.

use anyhow::Result;

use super::{About, Argument, ArgumentError, Form, Request, Value, check};

/// A request's arguments, kept to fill in one request after another.
pub struct Filler<R>(Vec<Argument<R>>);

impl<R: Request> Default for Filler<R> {
    fn default() -> Self {
        Self(R::arguments())
    }
}

impl<R: Request> Filler<R> {
    pub fn abouts(&self) -> impl Iterator<Item = &About> + Clone {
        self.0.iter().map(|argument| &argument.about)
    }

    /// The argument that has this name or alias.
    pub fn find(&self, name: &str) -> Result<&Argument<R>, ArgumentError> {
        let is_meant = |about: &About| about.name == name || about.aliases.contains(&name);
        let found = self.0.iter().find(|argument| is_meant(&argument.about));
        found.ok_or_else(|| ArgumentError::Unknown(name.into()))
    }

    /// Sets the values, and checks that they go together.
    pub fn fill<'a>(&self, given: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Result<R> {
        let (mut request, mut names) = (R::default(), Vec::new());
        let mut pending = Vec::new();
        let mut concerned: Vec<&About> = self.abouts().filter(|about| about.is_required).collect();
        for (name, value) in given {
            let argument = self.find(name)?;
            argument.set_or_name(&mut request, value)?;
            pending.extend(
                argument.about.checked_unless.map(|check| (argument.about.name, value, check)),
            );
            if argument.about.form != Form::Flag || !matches!(value, Value::Flag(false)) {
                names.push(argument.about.name);
                concerned.push(&argument.about);
            }
        }
        for (name, value, (_, check)) in
            pending.iter().filter(|(.., (flag, _))| !names.contains(flag))
        {
            check(&value.text())
                .map_err(|cause| ArgumentError::Invalid { name, cause: format!("{cause:#}") })?;
        }
        // In the order of their declaration, so that a message does not depend on the caller's.
        concerned.sort_unstable_by_key(|&about| std::ptr::from_ref(about));
        concerned.dedup_by_key(|about| about.name);
        names.dedup();
        check(concerned.iter().copied(), &names)?;
        Ok(request)
    }
}

/// Fills in a request from named values, and checks that they go together.
pub fn fill<'a, R: Request>(given: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Result<R> {
    Filler::default().fill(given)
}
