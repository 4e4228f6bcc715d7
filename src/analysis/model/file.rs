//! A model as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Model;
use crate::error::{Error, Result, refuse};
use crate::settings::ModelFile;

/// Sets a model apart from any other JSON, such as a report.
const FORMAT: &str = "silhouette model";
const VERSION: u64 = 1;

/// What every version starts with.
#[derive(Serialize, Deserialize)]
struct Stamp {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Serialize)]
struct Stamped<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    #[serde(flatten)]
    model: &'a Model,
}

impl Model {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let stamp = Stamp {
            format: Some(FORMAT.to_owned()),
            version: Some(VERSION),
        };
        serde_json::to_writer(&mut *out, &Stamped { stamp, model: self })?;
        writeln!(out)
    }

    pub fn read(file: &ModelFile) -> Result<Self> {
        let path = file.path.display();
        let damaged = |cause: &dyn Display| {
            Error::Data(format!("{path} is damaged, or is not a model: {cause}"))
        };
        let stamp: Stamp = serde_json::from_slice(&file.bytes).map_err(|it| damaged(&it))?;
        if stamp.format.as_deref() != Some(FORMAT) {
            refuse!("{path} is not a model; --save-model writes one");
        }
        match stamp.version {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => refuse!(
                "{path} is a version {newer} model, and this release reads up to version {VERSION}; use a newer silhouette"
            ),
            _ => return Err(damaged(&"it has no valid version")),
        }
        let model: Self = serde_json::from_slice(&file.bytes).map_err(|it| damaged(&it))?;
        model.check().map_err(|it| damaged(&it))?;
        Ok(model)
    }
}
