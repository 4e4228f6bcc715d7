//! A unique name for each column.

use std::collections::{HashMap, HashSet};

use super::column::Column;

/// Gives a name to each column that has none: its heading, `col3` for lack of one, `x_2` for a repeat.
pub fn name_columns(columns: &mut [Column]) {
    // A made-up name must not take the heading of a column further on.
    let headings: HashSet<String> = columns.iter().map(tidy_heading).collect();
    let mut taken: HashSet<String> = columns.iter().map(|column| column.name.clone()).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for (at, column) in columns.iter_mut().enumerate() {
        if !column.name.is_empty() {
            continue;
        }
        let heading = tidy_heading(column);
        let stem = if heading.is_empty() {
            format!("col{}", at + 1)
        } else {
            heading.clone()
        };
        let mut name = stem.clone();
        while taken.contains(&name) || (name != heading && headings.contains(&name)) {
            let repeat = repeats.entry(stem.clone()).or_insert(1);
            *repeat += 1;
            name = format!("{stem}_{repeat}");
        }
        taken.insert(name.clone());
        column.name = name;
    }
}

fn tidy_heading(column: &Column) -> String {
    let heading = column.heading.as_deref().unwrap_or("");
    heading.split_whitespace().collect::<Vec<_>>().join(" ")
}
