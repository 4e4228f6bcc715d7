//! Any text (delimited, JSON or ARFF) is read or refused, and what is read is finite.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The binary formats are decoded by libraries, whose panics the reader turns into errors but the fuzzer would not.
    if [&b"PK"[..], b"\xd0\xcf", b"PAR1", b"\x93NUMPY", b"\x1f\x8b"]
        .iter()
        .any(|magic| bytes.starts_with(magic))
    {
        return;
    }
    if let Ok((names, values)) = silhouette::read_features(bytes.to_vec()) {
        assert!(names.len() == values.ncols() && values.iter().all(|value| value.is_finite()));
    }
});
