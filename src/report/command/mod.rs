//! The command line that gives one clustering again.
//!
//! The user's choices are taken apart field by field, with no `..`, so that a new one does not compile until it has
//! its place in the command.

mod shell;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::analysis::{NamedPartition, Study};
use crate::prepare::{Role, assign_roles, cast};
use crate::settings::{Input, Method, Metric, Missing, ReadOptions, Settings, Source, name_of};
use shell::CommandLine;

/// A longer list of rows goes into a file: it would bury the command, and could pass the system's limit.
const LONGEST_LIST: usize = 2000;

/// With `ascii`, other characters are written as escapes.
pub fn reproduce(input: &Input, study: &Study, clustering: &NamedPartition, ascii: bool) -> String {
    let Input {
        source,
        attach,
        // The settings have it too.
        model: _,
        options,
        // The study has these rows, and any left out since.
        exclude: _,
    } = input;
    let mut line = CommandLine::new("silhouette", ascii);
    add_source(&mut line, source);
    if let Some(path) = attach {
        line.option("attach", path);
    }
    add_read_options(&mut line, options);
    add_settings(&mut line, study, clustering);
    if let Some(placement) = &study.placement {
        let names = placement.names(clustering);
        if names != placement.model.names() {
            add_names(&mut line, &names);
        }
    } else if clustering.is_renamed {
        add_names(&mut line, &clustering.cluster_names);
    }
    line.finish()
}

fn add_names(line: &mut CommandLine, names: &[String]) {
    if names.iter().any(|name| name.contains(',')) {
        for name in names {
            line.option("names", name);
        }
    } else {
        line.option("names", names.join(","));
    }
}

fn add_source(line: &mut CommandLine, source: &Source) {
    match source {
        // Bare, such a name would be read as an option.
        Source::File(path) if path.as_os_str().as_bytes().starts_with(b"-") => {
            line.argument(Path::new(".").join(path));
        }
        Source::File(path) => line.argument(path),
        Source::Stdin => line.argument("-"),
        Source::Example(example) => line.option("example", name_of(example)),
    }
}

fn add_read_options(line: &mut CommandLine, options: &ReadOptions) {
    let ReadOptions {
        delimiter,
        decimal,
        header,
        skip,
        sheet,
        na,
        transpose,
    } = options;
    if *transpose {
        line.argument("--transpose");
    }
    if !na.is_empty() {
        line.option("na", na.join(","));
    }
    if let Some(sheet) = sheet {
        line.option("sheet", sheet);
    }
    if let Some(delimiter) = delimiter {
        line.option("delimiter", delimiter.to_string());
    }
    if let Some(decimal) = decimal {
        line.option("decimal", name_of(decimal));
    }
    if let Some(has_header) = *header {
        line.option("header", if has_header { "yes" } else { "no" });
    }
    if let Some(lines) = skip {
        line.option("skip", lines.to_string());
    }
}

fn add_settings(line: &mut CommandLine, study: &Study, clustering: &NamedPartition) {
    let Settings {
        // The one clustering stands in for these four.
        ks: _,
        methods: _,
        labels: _,
        kmeans_is_auto: _,
        // The clustering has its own.
        names: _,
        // This changes no clustering.
        evidence: _,
        // For these four the command gives what came of them, which the other options could otherwise change.
        columns: _,
        ignore: _,
        scale: _,
        log: _,
        noise,
        noise_label,
        metric,
        pca,
        missing,
        // These two come last.
        exclude: _,
        seed: _,
        model,
    } = &study.settings;
    let defaults = Settings::default();
    if let Some(file) = model {
        line.option("model", &file.path);
        if *missing == Missing::Drop {
            line.option("missing", name_of(missing));
        }
        return add_rows_and_seed(line, &study.settings);
    }

    // What the guesses at the columns' roles depend on.
    let mut plain = Settings {
        metric: Some(study.metric),
        scale: study.scaling.applied,
        ..Settings::default()
    };
    match clustering.method() {
        None => {
            line.option("labels", &clustering.name);
            plain.labels.push(clustering.name.clone());
        }
        Some(method) => {
            if method != study.metric.usual_method() {
                line.option("method", name_of(&method));
            }
            if method != Method::Groups {
                line.option("k", clustering.k().to_string());
            }
        }
    }
    if *noise != defaults.noise {
        line.option("noise", name_of(noise));
    }
    if let Some(label) = noise_label {
        line.option("noise-label", label);
    }
    let has_codes = add_codes(line, study);
    if let Some(place) = study.features.place {
        add_columns(line, "columns", study, &place);
    } else if has_codes {
        // Read without its codes, a column could be guessed otherwise.
        add_columns(line, "columns", study, &study.features.columns);
        plain.columns = names_of(study, &study.features.columns);
    } else {
        add_features(line, study, &mut plain);
    }
    plain.metric = None;
    plain.ks.extend(clustering.method().map(|_| clustering.k()));
    let is_implied = metric.is_none()
        && study.metric == Metric::default()
        && cast(&study.table, &plain).is_ok_and(|cast| cast.metric == study.metric);
    if !is_implied {
        line.option("metric", name_of(&study.metric));
    }
    if let Some(components) = pca {
        line.option("pca", components.to_string());
    }
    line.option("scale", name_of(&study.scaling.applied));
    add_columns(line, "log", study, &study.logged());
    if *missing != defaults.missing || study.features.had_gaps() {
        line.option("missing", name_of(&study.applied_missing()));
    }
    add_rows_and_seed(line, &study.settings);
}

fn add_rows_and_seed(line: &mut CommandLine, settings: &Settings) {
    let Settings { exclude, seed, .. } = settings;
    if !exclude.is_empty() {
        line.option("exclude", exclusion(exclude));
    }
    if *seed != Settings::default().seed {
        line.option("seed", seed.to_string());
    }
}

/// Takes the shorter way from what `plain` settings would guess to the study's features, and adds it to them.
fn add_features(line: &mut CommandLine, study: &Study, plain: &mut Settings) {
    let used = &study.features.columns;
    let roles = assign_roles(&study.table, plain).unwrap_or_default();
    let guessed = (0..roles.len()).filter(|&column| roles[column].role == Role::Feature);
    let (kept, ignored): (Vec<usize>, Vec<usize>) =
        guessed.partition(|column| used.binary_search(column).is_ok());
    if kept == *used && ignored.len() <= used.len() {
        add_columns(line, "ignore", study, &ignored);
        plain.ignore = names_of(study, &ignored);
    } else {
        add_columns(line, "columns", study, used);
        plain.columns = names_of(study, used);
    }
}

fn names_of(study: &Study, columns: &[usize]) -> Vec<String> {
    let name = |&column: &usize| study.table.columns[column].name.clone();
    columns.iter().map(name).collect()
}

/// Names the codes that were taken as missing, and tells whether it did. `--na` holds for every
/// column, so a code that is a real value elsewhere is left to be found again.
fn add_codes(line: &mut CommandLine, study: &Study) -> bool {
    let mut values = study.features.code_values();
    values.retain(|&value| is_always_a_code(study, value));
    if values.is_empty() {
        return false;
    }
    let words: Vec<String> = values.iter().map(f64::to_string).collect();
    line.option("na", words.join(","));
    true
}

fn is_always_a_code(study: &Study, value: f64) -> bool {
    let codes = study.features.codes.iter();
    let as_code: usize = codes
        .filter(|code| code.value == value)
        .map(|code| code.cells)
        .sum();
    study
        .table
        .numbers
        .iter()
        .filter(|&&cell| cell == value)
        .count()
        == as_code
}

fn add_columns(line: &mut CommandLine, option: &str, study: &Study, columns: &[usize]) {
    for &column in columns {
        line.option(option, &study.table.columns[column].name);
    }
}

/// The list of rows, or `@FILE` for a long one that could be saved.
fn exclusion(rows: &[usize]) -> String {
    let list = list_rows(rows);
    if list.len() > LONGEST_LIST
        && let Ok(path) = save(&list)
    {
        return format!("@{}", path.display());
    }
    list
}

/// `3,7-9`, counted from 1.
fn list_rows(rows: &[usize]) -> String {
    let mut numbers: Vec<usize> = rows.iter().map(|row| row + 1).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let mut runs = Vec::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        runs.push(match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    }
    runs.join(",")
}

/// Each list has one file, which is never rewritten, since a command that was copied earlier may name it.
fn save(list: &str) -> io::Result<PathBuf> {
    static SAVED: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut saved = SAVED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = saved.get(list)
        && path.exists()
    {
        return Ok(path.clone());
    }
    let mut file = tempfile::Builder::new()
        .prefix("silhouette-excluded-")
        .suffix(".txt")
        .tempfile()?;
    writeln!(file, "{list}")?;
    let (_, path) = file.keep()?;
    saved.insert(list.to_owned(), path.clone());
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_saved_once() {
        let first = save("1,3").unwrap();
        let other = save("1,4").unwrap();
        assert_eq!(save("1,3").unwrap(), first);
        assert_eq!(std::fs::read_to_string(&first).unwrap(), "1,3\n");
        assert_ne!(first, other);
        for path in [first, other] {
            std::fs::remove_file(path).unwrap();
        }
    }
}
