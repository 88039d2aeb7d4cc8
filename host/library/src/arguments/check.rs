//! Whether the arguments that were given go together.

use super::About;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArgumentError {
    #[error("there is no argument {0:?}")]
    Unknown(String),
    #[error("`{name}`: {cause}")]
    Invalid { name: &'static str, cause: String },
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`{name}` needs `{}`", .other.replace('|', "` or `"))]
    Needs { name: &'static str, other: &'static str },
    #[error("`{name}` cannot be used with `{other}`")]
    Excludes { name: &'static str, other: &'static str },
}

/// Refuses the `given` names if `arguments` say that they cannot stand together.
pub fn check<'a>(
    arguments: impl Iterator<Item = &'a About> + Clone,
    given: &[&str],
) -> Result<(), ArgumentError> {
    let is_given = |name: &str| given.contains(&name);
    let present = arguments.clone().filter(|about| is_given(about.name));
    for &About { name, ref excludes, .. } in present.clone() {
        if let Some(other) = excludes.iter().find(|other| is_given(other)) {
            return Err(ArgumentError::Excludes { name, other });
        }
    }
    for &About { name, ref needs, .. } in present {
        if let Some(other) = needs.iter().find(|either| !either.split('|').any(is_given)) {
            return Err(ArgumentError::Needs { name, other });
        }
    }
    match arguments.into_iter().find(|about| about.is_required && !is_given(about.name)) {
        Some(about) => Err(ArgumentError::Missing(about.name)),
        None => Ok(()),
    }
}
