//! Records gathered into columns, each value as it was written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::table::column::{Column, Declared, Texts};

/// An object nested deeper than this stays in one cell.
const MOST_DEPTH: usize = 8;

/// A key, without a copy unless it has escapes.
#[derive(Deserialize)]
struct JsonString<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default)]
pub struct Records {
    fields: Vec<Field>,
    places: HashMap<String, usize>,
    rows: usize,
    /// Where the next key is likely to be, since records tend to list them alike.
    expected: usize,
}

#[derive(Default)]
struct Field {
    key: String,
    /// From an array, so that the key is only its place.
    is_positional: bool,
    has_strings: bool,
    /// Rows past its end have no value.
    cells: Texts,
}

impl Field {
    fn pad(&mut self, rows: usize) {
        while self.cells.len() < rows {
            self.cells.push("");
        }
    }
}

impl Records {
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    pub fn push(&mut self, record: &str) -> serde_json::Result<()> {
        self.expected = 0;
        self.read(record, "", 0)?;
        self.rows += 1;
        Ok(())
    }

    fn read(&mut self, text: &str, prefix: &str, depth: usize) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.deserialize_any(RecordVisitor {
            records: self,
            prefix,
            depth,
        })?;
        parser.end()
    }

    fn field(&mut self, key: &str) -> &mut Field {
        let is_expected = self
            .fields
            .get(self.expected)
            .is_some_and(|field| field.key == key);
        let place = if is_expected {
            self.expected
        } else {
            *self
                .places
                .entry(key.to_owned())
                .or_insert(self.fields.len())
        };
        if place == self.fields.len() {
            self.fields.push(Field {
                key: key.to_owned(),
                ..Field::default()
            });
        }
        self.expected = place + 1;
        &mut self.fields[place]
    }

    fn set(&mut self, key: &str, value: &str) -> serde_json::Result<&mut Field> {
        let row = self.rows;
        let field = self.field(key);
        if field.cells.len() > row {
            return Err(serde_json::Error::custom(format!(
                "the key {key:?} comes twice"
            )));
        }
        field.pad(row);
        if value.starts_with('"') {
            field.has_strings = true;
            field
                .cells
                .push(&serde_json::from_str::<JsonString<'_>>(value)?.0);
        } else {
            field.cells.push(if value == "null" { "" } else { value });
        }
        Ok(field)
    }

    pub fn append(&mut self, other: Self) {
        let rows = self.rows;
        self.expected = 0;
        for theirs in other.fields {
            let field = self.field(&theirs.key);
            field.is_positional |= theirs.is_positional;
            field.has_strings |= theirs.has_strings;
            field.pad(rows);
            field.cells.append(&theirs.cells);
        }
        self.rows += other.rows;
    }

    pub fn into_columns(self) -> Vec<Column> {
        let mut columns = Vec::new();
        for mut field in self.fields {
            field.pad(self.rows);
            let heading = (!field.is_positional).then_some(field.key);
            let declared = field.has_strings.then_some(Declared::Strings);
            columns.push(Column {
                declared,
                ..Column::new(heading, Some(field.cells))
            });
        }
        columns
    }
}

struct RecordVisitor<'a> {
    records: &'a mut Records,
    /// The keys that lead to a nested object, as `a.b.`.
    prefix: &'a str,
    depth: usize,
}

impl<'de> Visitor<'de> for RecordVisitor<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((JsonString(key), value)) = map.next_entry::<JsonString<'de>, &RawValue>()? {
            let key = if self.prefix.is_empty() {
                key
            } else {
                format!("{}{key}", self.prefix).into()
            };
            let added = if value.get().starts_with('{') && self.depth < MOST_DEPTH {
                self.records
                    .read(value.get(), &format!("{key}."), self.depth + 1)
            } else {
                self.records.set(&key, value.get()).map(drop)
            };
            added.map_err(A::Error::custom)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let mut place = 0;
        while let Some(value) = values.next_element::<&RawValue>()? {
            place += 1;
            let field = self.records.set(&format!("col{place}"), value.get());
            field.map_err(A::Error::custom)?.is_positional = true;
        }
        Ok(())
    }
}
