//! Arrays of strings, each padded with zeros to one width.

use super::{Body, damaged};
use crate::table::column::{Column, Declared, Texts};
use crate::table::fault::{Fault, NpyFault, Result};

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf32(fn([u8; 4]) -> u32),
}

pub struct StringType {
    encoding: Encoding,
    bytes: usize,
}

impl StringType {
    /// From a type such as `<U12` or `|S5`.
    pub fn parse(descriptor: &str) -> Option<Self> {
        let (code, length) = descriptor.trim_matches('\'').split_at_checked(2)?;
        let (encoding, bytes_per_character) = match code {
            "|S" => (Encoding::Bytes, 1),
            "<U" => (Encoding::Utf32(u32::from_le_bytes), 4),
            ">U" => (Encoding::Utf32(u32::from_be_bytes), 4),
            _ => return None,
        };
        let length: usize = length.parse().ok()?;
        Some(Self {
            encoding,
            bytes: length.checked_mul(bytes_per_character)?,
        })
    }

    pub fn read(&self, body: &Body<'_>) -> Result<Vec<Column>> {
        body.check_size(self.bytes)?;
        let mut columns = Vec::new();
        for column in 0..body.columns {
            let mut texts = Texts::default();
            for at in body.places(column) {
                let padded = self.decode(&body.bytes[at * self.bytes..][..self.bytes])?;
                texts.push(padded.trim_end_matches('\0'));
            }
            columns.push(Column {
                declared: Some(Declared::Strings),
                ..Column::new(None, Some(texts))
            });
        }
        Ok(columns)
    }

    fn decode(&self, cell: &[u8]) -> Result<String> {
        match self.encoding {
            Encoding::Bytes => {
                String::from_utf8(cell.to_vec()).map_err(|_| Fault::Npy(NpyFault::NotUtf8))
            }
            Encoding::Utf32(code_of) => {
                let (codes, _) = cell.as_chunks();
                let characters = codes.iter().map(|&code| char::try_from(code_of(code)));
                characters.map(|found| found.map_err(damaged)).collect()
            }
        }
    }
}
