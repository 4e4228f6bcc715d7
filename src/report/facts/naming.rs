//! Naming clusterings, and listing things that go by numbers, so that no figure is taken for another.

use crate::analysis::{Clustering, Outcome};
use crate::settings::Method;
use crate::words::{count, list};

/// Whether a bare k would leave open which method it is of.
pub fn has_other_methods(outcome: &Outcome) -> bool {
    let mut methods = outcome.clusterings.iter().filter_map(|it| it.method());
    methods.any(|method| !matches!(method, Method::KMeans | Method::Groups))
}

/// A clustering's title. k-means goes by its k alone, unless that is another method's too, or the groups'.
pub fn title(outcome: &Outcome, clustering: &Clustering) -> String {
    let answer = outcome.answer();
    let shares_k_with_groups = answer.is_groups() && answer.k() == clustering.k();
    let is_kmeans = clustering.method() == Some(Method::KMeans);
    if is_kmeans && (has_other_methods(outcome) || shares_k_with_groups) {
        format!("{} {}", Method::KMeans.title(), clustering.title())
    } else {
        clustering.title()
    }
}

/// `4, 7 and 5 other rows`, where "and 5 more" would seem to name row 5.
pub fn numbered<T: Copy>(
    items: &[T],
    most: usize,
    noun: &str,
    name: impl Fn(T) -> String,
) -> String {
    let (named, others) = items.split_at(items.len().min(most));
    let mut words: Vec<String> = named.iter().map(|&item| name(item)).collect();
    if !others.is_empty() {
        words.push(count(others.len(), &format!("other {noun}")));
    }
    list(words, usize::MAX)
}
