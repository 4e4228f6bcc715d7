//! The command line that gives one clustering again.
//!
//! The user's choices are taken apart field by field, with no `..`, so that a new one does not compile until it has
//! its place in the command.

mod exclusions;
mod shell;

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::analysis::{NamedPartition, Study};
use crate::prepare::{Role, assign_roles, cast};
use crate::settings::{Input, Method, Metric, Missing, ReadOptions, Settings, Source, name_of};
use shell::CommandLine;

/// Who is to run a command.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    /// This user, here and soon, so it may name a temporary file.
    Screen,
    /// Anyone who has the table, at any time.
    Page,
}

/// For the screen. With `ascii`, other characters are written as escapes.
pub fn reproduce(input: &Input, study: &Study, clustering: &NamedPartition, ascii: bool) -> String {
    let line = CommandLine::new("silhouette", ascii);
    compose(line, input, study, clustering, Audience::Screen)
}

/// For a page that is kept or sent on: it names no file but the user's own.
pub fn for_page(input: &Input, study: &Study, clustering: &NamedPartition) -> String {
    let line = CommandLine::new("silhouette", false);
    compose(line, input, study, clustering, Audience::Page)
}

fn compose(
    mut line: CommandLine,
    input: &Input,
    study: &Study,
    clustering: &NamedPartition,
    audience: Audience,
) -> String {
    let Input {
        source,
        attach,
        // The settings have it too.
        model: _,
        options,
        // The study has these rows, and any left out since.
        exclude: _,
    } = input;
    add_source(&mut line, source);
    if let Some(path) = attach {
        line.option("attach", path);
    }
    add_read_options(&mut line, options);
    add_settings(&mut line, study, clustering);
    exclusions::add(&mut line, &study.settings.exclude, audience);
    if study.settings.seed != Settings::default().seed {
        line.option("seed", study.settings.seed.to_string());
    }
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
        return;
    }

    let codes = Codes::of(study);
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
            // Labels alone would keep as numbers the codes that `--na` cannot name.
            if !codes.are_all_named
                && let Some(&k) = study.settings.first_ks().first()
            {
                add_method(line, study, study.method(), k);
                plain.ks.push(k);
            }
        }
        Some(method) => {
            add_method(line, study, method, clustering.k());
            plain.ks.push(clustering.k());
        }
    }
    if *noise != defaults.noise {
        line.option("noise", name_of(noise));
    }
    if let Some(label) = noise_label {
        line.option("noise-label", label);
    }
    if !codes.named.is_empty() {
        line.option("na", codes.named.join(","));
    }
    if let Some(place) = study.features.place {
        add_columns(line, "columns", study, &place);
    } else if !codes.named.is_empty() {
        // Read without its codes, a column could be guessed otherwise.
        add_columns(line, "columns", study, &study.features.columns);
        plain.columns = names_of(study, &study.features.columns);
    } else {
        add_features(line, study, &mut plain);
    }
    plain.metric = None;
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
}

fn add_method(line: &mut CommandLine, study: &Study, method: Method, k: usize) {
    if method != study.metric.usual_method() {
        line.option("method", name_of(&method));
    }
    if method != Method::Groups {
        line.option("k", k.to_string());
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

/// The numbers that were taken as missing.
struct Codes {
    /// `--na` holds for every column, so a code that is a real value elsewhere is left to be found again.
    named: Vec<String>,
    are_all_named: bool,
}

impl Codes {
    fn of(study: &Study) -> Self {
        let values = study.features.code_values();
        let mut named = Vec::new();
        for &value in &values {
            if is_always_a_code(study, value) {
                named.push(value.to_string());
            }
        }
        let are_all_named = named.len() == values.len();
        Self {
            named,
            are_all_named,
        }
    }
}

fn is_always_a_code(study: &Study, value: f64) -> bool {
    let codes = study.features.codes.iter();
    let as_code: usize = codes
        .filter(|code| code.value == value)
        .map(|code| code.cells)
        .sum();
    let cells = study.table.numbers.iter();
    cells.filter(|&&cell| cell == value).count() == as_code
}

fn add_columns(line: &mut CommandLine, option: &str, study: &Study, columns: &[usize]) {
    for &column in columns {
        line.option(option, &study.table.columns[column].name);
    }
}
