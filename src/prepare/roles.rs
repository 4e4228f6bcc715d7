//! What each column is for, and why.

use std::collections::HashSet;

use super::names::{self, Words};
use crate::error::{Error, Result, refuse};
use crate::settings::{Metric, Settings};
use crate::table::{Column, Declared, Table, number};
use crate::words::{count, list, percent, quoted};

const MOST_CATEGORIES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Feature,
    Id,
    Date,
    Category,
    Text,
    Constant,
    Empty,
    Ignored,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Feature => "feature",
            Self::Id => "id",
            Self::Date => "date",
            Self::Category => "category",
            Self::Text => "text",
            Self::Constant => "constant",
            Self::Empty => "empty",
            Self::Ignored => "ignored",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub role: Role,
    pub reason: String,
}

fn assign(role: Role, reason: impl Into<String>) -> Assignment {
    Assignment {
        role,
        reason: reason.into(),
    }
}

/// The guesses, overruled by the settings. At least one column is a feature.
pub fn assign_roles(table: &Table, settings: &Settings) -> Result<Vec<Assignment>> {
    let chosen = table.find_columns("--columns", &settings.columns)?;
    let mut roles: Vec<Assignment> = (0..table.columns.len())
        .map(|at| guess(table, at, settings.metric))
        .collect();
    let mut barred: Vec<bool> = table.columns.iter().map(|column| column.attached).collect();
    let results = names::result_columns(table);
    for (at, column) in table
        .columns
        .iter()
        .enumerate()
        .filter(|(_, column)| results.contains(&column.name))
    {
        let role = if column.name.starts_with("silhouette") {
            Role::Ignored
        } else {
            Role::Category
        };
        (roles[at], barred[at]) = (assign(role, "a result from an earlier export"), true);
    }
    for at in table.find_columns("--labels", &settings.labels)? {
        (roles[at], barred[at]) = (assign(Role::Category, "scored as a clustering"), true);
    }
    if chosen.is_empty() {
        barred
            .iter()
            .zip(&mut roles)
            .filter(|(barred, it)| **barred && it.role == Role::Feature)
            .for_each(|(_, it)| *it = assign(Role::Ignored, "attached"));
    } else {
        roles
            .iter_mut()
            .filter(|it| it.role == Role::Feature)
            .for_each(|it| *it = assign(Role::Ignored, "not among the chosen columns"));
    }
    for &at in &chosen {
        let column = &table.columns[at];
        if column.attached || column.tally.numbers == 0 {
            let fault = if column.attached {
                "is attached, and attached columns are never features"
            } else {
                "has no numeric cells"
            };
            return Err(Error::Usage(format!(
                "--columns: {} {fault}",
                quoted(&column.name)
            )));
        }
        roles[at] = assign(Role::Feature, format!("chosen{}", strays(table, at)));
    }
    for at in table.find_columns("--ignore", &settings.ignore)? {
        barred[at] = true;
        if roles[at].role == Role::Feature {
            roles[at] = assign(Role::Ignored, "switched off");
        }
    }

    // With nothing else to go on, the least sure guesses give way first.
    for doubted in [
        Role::Empty,
        Role::Date,
        Role::Category,
        Role::Id,
        Role::Constant,
    ] {
        if !chosen.is_empty() || roles.iter().any(|it| it.role == Role::Feature) {
            break;
        }
        for (at, it) in roles.iter_mut().enumerate() {
            if it.role == doubted && !barred[at] && table.columns[at].tally.is_numeric() {
                *it = assign(
                    Role::Feature,
                    format!("there is no other, though {}", it.reason),
                );
            }
        }
    }
    if !roles.iter().any(|it| it.role == Role::Feature) {
        let reasons = table
            .columns
            .iter()
            .zip(&roles)
            .map(|(column, it)| format!("{} ({})", quoted(&column.name), it.reason));
        refuse!(
            "{} has no numeric column to use; read as {}, it has {}",
            table.name,
            table.format,
            list(reasons, 4)
        );
    }
    Ok(roles)
}

fn guess(table: &Table, at: usize, metric: Metric) -> Assignment {
    let column = &table.columns[at];
    let (tally, words) = (column.tally, Words::of(&column.name));
    let absent = table.rows() - tally.numbers - tally.words;
    if tally.numbers + tally.words == 0 || (2 * absent > table.rows() && tally.is_numeric()) {
        return assign(
            Role::Empty,
            format!(
                "{} of its cells are missing",
                percent(absent as f64 / table.rows() as f64)
            ),
        );
    }
    if !tally.is_numeric() {
        return guess_words(table, at, &words);
    }
    let is_unnamed = column
        .heading
        .as_ref()
        .is_some_and(|heading| heading.trim().is_empty());
    match tally.whole {
        _ if column.declared == Some(Declared::Index) => {
            assign(Role::Id, "the file marks it as its index")
        }
        _ if column.declared == Some(Declared::Category) => {
            assign(Role::Category, "the file marks it as a category")
        }
        // Under cosine a constant still changes the angles.
        _ if tally.min == tally.max && metric != Metric::Cosine => {
            assign(Role::Constant, "it has only one value")
        }
        true if words.names_an_id() => assign(Role::Id, "whole numbers, named like an id"),
        true if words.names_an_index() || (is_unnamed && at == 0) => {
            assign(Role::Id, "it is a row index")
        }
        true if at == 0 && table.rows() >= 30 && counts_rows(table, at) => {
            assign(Role::Id, "it comes first and counts the rows")
        }
        true if words.names_a_class() => {
            assign(Role::Category, "whole numbers, named like a class")
        }
        true if is_unnamed_class(table, at) => assign(
            Role::Category,
            "an unnamed outer column that numbers blocks of rows",
        ),
        _ => match calendar_part(column, &words) {
            Some(part) => assign(Role::Date, format!("its name and its values say {part}")),
            None => assign(Role::Feature, format!("numbers{}", strays(table, at))),
        },
    }
}

/// Whether the column goes up by one from row to row, or would if it were sorted.
pub fn counts_rows(table: &Table, at: usize) -> bool {
    let tally = table.columns[at].tally;
    if at >= table.numbers.ncols() || !tally.whole {
        return false;
    }
    let values = table.numbers.column(at);
    let present = || values.iter().filter(|value| !value.is_nan());
    if tally.max - tally.min + 1.0 == tally.numbers as f64 {
        let mut seen = vec![false; tally.numbers];
        return present()
            .all(|value| !std::mem::replace(&mut seen[(value - tally.min) as usize], true));
    }
    // Some skips, as deleted rows leave, do not make it a measurement.
    let steps = || {
        present()
            .zip(present().skip(1))
            .map(|(value, next)| next - value)
    };
    steps().all(|step| step > 0.0)
        && 4 * steps().filter(|&step| step > 1.0).count() <= tally.numbers
}

/// Headerless benchmark files often carry their classes first or last, as 1 1 … 2 2 … 3 3.
fn is_unnamed_class(table: &Table, at: usize) -> bool {
    let (column, width) = (&table.columns[at], table.numbers.ncols());
    let (first, classes) = (column.tally.min, column.tally.max - column.tally.min + 1.0);
    column.heading.is_none()
        && width >= 3
        && (at == 0 || at + 1 == width)
        && (first == 0.0 || first == 1.0)
        && (2.0..=table.rows() as f64 / 15.0).contains(&classes)
        && table
            .numbers
            .column(at)
            .windows(2)
            .into_iter()
            .all(|pair| pair[1] == pair[0] || pair[1] == pair[0] + 1.0)
}

fn calendar_part(column: &Column, words: &Words) -> Option<&'static str> {
    let within = |low: f64, high: f64| column.tally.min >= low && column.tally.max <= high;
    let whole = column.tally.whole;
    let is_epoch = [1.0, 1e3, 1e6, 1e9]
        .iter()
        .any(|unit| within(3e8 * unit, 5e9 * unit));
    let parts = [
        (
            "year",
            whole
                && words.has_any(&["year", "yr", "yob", "season", "jahr", "année", "año"])
                && within(1000.0, 2200.0),
        ),
        ("month", whole && words.is("month") && within(0.0, 12.0)),
        ("day", whole && words.is("day") && within(0.0, 31.0)),
        // As 20240131, or as a spreadsheet counts days.
        (
            "date",
            words.names_a_moment()
                && ((whole && within(1.8e7, 2.2e7)) || words.names_a_day() && within(1e4, 6e4)),
        ),
        ("timestamp", words.names_a_moment() && is_epoch),
    ];
    parts.into_iter().find(|part| part.1).map(|part| part.0)
}

fn strays(table: &Table, at: usize) -> String {
    let tally = table.columns[at].tally;
    tally.first_word_row.map_or(String::new(), |row| {
        format!(
            "; {} taken as missing, from {} in row {}",
            count(tally.words, "stray cell"),
            quoted(table.cell(row, at).trim()),
            row + 1
        )
    })
}

fn guess_words(table: &Table, at: usize, words: &Words) -> Assignment {
    let column = &table.columns[at];
    let cells = || {
        column
            .texts
            .iter()
            .flat_map(|texts| texts.iter())
            .filter(super::is_present)
            .map(str::trim)
    };
    let present = column.tally.numbers + column.tally.words;
    let mut levels = HashSet::new();
    let few = cells().all(|cell| !levels.insert(cell) || levels.len() <= MOST_CATEGORIES);
    if let Some(row) = column
        .tally
        .first_word_row
        .filter(|_| 2 * column.tally.numbers >= present)
    {
        let (share, example) = (
            percent(column.tally.numbers as f64 / present as f64),
            quoted(table.cell(row, at).trim()),
        );
        let role = if few && 2 * levels.len() <= present {
            Role::Category
        } else {
            Role::Text
        };
        assign(
            role,
            format!(
                "only {share} of its cells are numbers; row {} has {example}",
                row + 1
            ),
        )
    } else if 10 * cells().take(100).filter(|cell| is_date(cell)).count()
        >= 9 * cells().take(100).count()
    {
        assign(Role::Date, "dates or times")
    } else if levels.len() == 1 {
        assign(Role::Constant, "it has only one value")
    } else if few && (2 * levels.len() <= present || (present <= 10 && levels.len() < present)) {
        assign(
            Role::Category,
            format!("words with {}", count(levels.len(), "value")),
        )
    } else if words.names_an_id() || words.names_an_index() {
        assign(Role::Id, "named like an id")
    } else {
        assign(Role::Text, "words that mostly differ")
    }
}

/// Two or more numbers joined as in a date or a time, or one with a month's name.
fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let lower = cell.to_lowercase();
    let digits: Vec<&str> = lower
        .split(|character: char| !character.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .collect();
    let mut letters = lower
        .split(|character: char| !character.is_alphabetic())
        .filter(|run| !run.is_empty());
    let is_month =
        |word: &str| MONTHS.iter().any(|month| word.starts_with(month)) && word.len() <= 9;
    let joined = digits.len() >= 3
        || (digits.len() == 2 && (cell.contains([':', '/']) || digits[0].len() == 4));
    (joined || (!digits.is_empty() && letters.clone().any(is_month)))
        && letters.all(|word| is_month(word) || ["t", "z", "am", "pm", "utc"].contains(&word))
        && number::read_any(cell).is_none()
}
