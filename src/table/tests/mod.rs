mod binary;
mod forms;
mod properties;
mod records;

use super::Table;

fn names(table: &Table) -> Vec<&str> {
    table
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect()
}

/// With `None` for a missing value.
fn values(table: &Table, name: &str) -> Vec<Option<f64>> {
    let at = names(table)
        .iter()
        .position(|other| *other == name)
        .unwrap_or_else(|| panic!("no {name} in {:?}", names(table)));
    table
        .numbers
        .column(at)
        .iter()
        .map(|&value| Some(value).filter(|value| !value.is_nan()))
        .collect()
}

fn notes(table: &Table) -> String {
    table
        .notes
        .iter()
        .map(|note| note.to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut encoder, content).unwrap();
    encoder.finish().unwrap()
}
