//! Formats that are not read, told by their first bytes so that the refusal can say what to do.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foreign {
    pub name: &'static str,
    /// One shell line that makes the file readable.
    pub remedy: &'static str,
}

const ARROW: Foreign = Foreign {
    name: "an Arrow (Feather) file",
    remedy: r#"python -c "import pandas; pandas.read_feather('FILE').to_parquet('out.parquet')""#,
};
const ARROW_STREAM: Foreign = Foreign {
    name: "an Arrow stream",
    remedy: r#"python -c "import pyarrow; pyarrow.ipc.open_stream('FILE').read_pandas().to_parquet('out.parquet')""#,
};
const HDF5: Foreign = Foreign {
    name: "an HDF5 file",
    remedy: r#"python -c "import pandas; pandas.read_hdf('FILE').to_parquet('out.parquet')", or for .h5ad python -c "import anndata; anndata.read_h5ad('FILE').to_df().to_parquet('out.parquet')""#,
};
const RDS: Foreign = Foreign {
    name: "an R .rds file",
    remedy: r#"Rscript -e 'write.csv(readRDS("FILE"), "out.csv")'"#,
};
const RDATA: Foreign = Foreign {
    name: "an R .RData file",
    remedy: r#"Rscript -e 'write.csv(get(load("FILE")), "out.csv")'"#,
};
const SPSS: Foreign = Foreign {
    name: "an SPSS file",
    remedy: r#"python -c "import pandas; pandas.read_spss('FILE').to_csv('out.csv', index=False)""#,
};
const STATA: Foreign = Foreign {
    name: "a Stata file",
    remedy: r#"python -c "import pandas; pandas.read_stata('FILE').to_csv('out.csv', index=False)""#,
};
const XZ: Foreign = Foreign {
    name: "packed with xz",
    remedy: "xz -dc FILE | silhouette",
};
const BZIP2: Foreign = Foreign {
    name: "packed with bzip2",
    remedy: "bzip2 -dc FILE | silhouette",
};
const ZSTD: Foreign = Foreign {
    name: "packed with Zstandard",
    remedy: "zstd -dc FILE | silhouette",
};

pub fn recognise(bytes: &[u8]) -> Option<Foreign> {
    let has = |magic: &[u8]| bytes.starts_with(magic);
    Some(match bytes {
        _ if has(b"ARROW1\0") || has(b"FEA1\0") => ARROW,
        [0xff, 0xff, 0xff, 0xff, _, _, _, 0, ..] => ARROW_STREAM,
        _ if has(b"\x89HDF\r\n") => HDF5,
        _ if has(b"X\n\0\0\0") => RDS,
        _ if has(b"RDX2\n") || has(b"RDX3\n") => RDATA,
        _ if has(b"$FL2@") || has(b"$FL3@") => SPSS,
        _ if has(b"<stata_dta>") => STATA,
        // Before Stata 13: the release, the byte order, the file type and a pad.
        [104..=115, 1 | 2, 1, 0, ..] => STATA,
        _ if has(b"\xfd7zXZ\0") => XZ,
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', ..] => BZIP2,
        _ if has(b"\x28\xb5\x2f\xfd") => ZSTD,
        _ => return None,
    })
}
