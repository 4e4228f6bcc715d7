//! Which integers are durations. Parquet has no such type, so pyarrow and Polars say it only in
//! an Arrow schema, a FlatBuffer, that they add to the file. Only that one fact is read from it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parquet::file::metadata::FileMetaData;

use super::annotation;
use super::schema::Unit;

/// A marker and a length come before the message.
const PREFIX_BYTES: usize = 8;
// Slots and codes, from Arrow's Message.fbs and Schema.fbs.
const MESSAGE_HEADER: usize = 2;
const SCHEMA_FIELDS: usize = 1;
const FIELD_TYPE_CODE: usize = 2;
const FIELD_TYPE: usize = 3;
const FIELD_CHILDREN: usize = 5;
const DURATION_UNIT: usize = 0;
const DURATION_CODE: u8 = 18;

/// For each leaf in order, its unit if it is a duration.
pub fn durations(about: &FileMetaData) -> Option<Vec<Option<Unit>>> {
    let bytes = STANDARD.decode(annotation(about, "ARROW:schema")?).ok()?;
    let buffer = Buffer(bytes.get(PREFIX_BYTES..)?);
    let message = buffer.follow(0)?;
    let schema = buffer.follow(buffer.slot(message, MESSAGE_HEADER)?)?;
    let mut waiting = buffer.tables(schema, SCHEMA_FIELDS)?;
    waiting.reverse();
    let mut leaves = Vec::new();
    // A sound schema has fewer fields than bytes; a damaged one could go round for ever.
    let mut fields = waiting.len();
    while let Some(field) = waiting.pop() {
        let children = buffer.tables(field, FIELD_CHILDREN).unwrap_or_default();
        if children.is_empty() {
            leaves.push(buffer.duration(field));
        }
        fields += children.len();
        if fields > bytes.len() {
            return None;
        }
        waiting.extend(children.into_iter().rev());
    }
    (leaves.len() == about.schema_descr().num_columns()).then_some(leaves)
}

/// A table in it is known by its offset.
struct Buffer<'a>(&'a [u8]);

impl Buffer<'_> {
    fn bytes<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn short(&self, at: usize) -> Option<usize> {
        Some(u16::from_le_bytes(self.bytes(at)?).into())
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(u32::from_le_bytes(self.bytes(at)?) as usize)
    }

    /// Where a table keeps a value; `None` if it has the default.
    fn slot(&self, table: usize, slot: usize) -> Option<usize> {
        let back = i32::from_le_bytes(self.bytes(table)?) as isize;
        let layout = table.checked_add_signed(-back)?;
        // The layout begins with its own size and the table's.
        let entry = 2 * (2 + slot);
        if entry >= self.short(layout)? {
            return None;
        }
        let offset = self.short(layout + entry)?;
        (offset > 0).then_some(table + offset)
    }

    fn tables(&self, table: usize, slot: usize) -> Option<Vec<usize>> {
        let list = self.follow(self.slot(table, slot)?)?;
        let length = u32::from_le_bytes(self.bytes(list)?) as usize;
        (1..=length)
            .map(|place| self.follow(list + size_of::<u32>() * place))
            .collect()
    }

    fn duration(&self, field: usize) -> Option<Unit> {
        if self.bytes(self.slot(field, FIELD_TYPE_CODE)?)? != [DURATION_CODE] {
            return None;
        }
        let duration = self.follow(self.slot(field, FIELD_TYPE)?)?;
        let unit = self.slot(duration, DURATION_UNIT);
        Some(match unit.and_then(|at| self.short(at)) {
            Some(0) => Unit::Seconds,
            Some(2) => Unit::Micros,
            Some(3) => Unit::Nanos,
            _ => Unit::Millis,
        })
    }
}
